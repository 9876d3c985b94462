#include <ksparse/storage/inspect.hpp>
#include <ksparse/storage/slice_builder.hpp>

namespace ksparse::detail {

template Inspection inspect_pattern(const char*, const SpaceOf<DefaultDevice>&, Pattern&,
                                    const Array<Count, DefaultDevice>&);
template int find_node_size<DefaultDevice>(const SpaceOf<DefaultDevice>&, const Pattern&);
template SlicedPattern<DefaultDevice> build_sliced_pattern(const SpaceOf<DefaultDevice>&, const Pattern&,
                                                           const Slicing<DefaultDevice>&, const Selection&,
                                                           int);

}  // namespace ksparse::detail
