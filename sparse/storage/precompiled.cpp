#include <ksparse/storage/inspect.hpp>
#include <ksparse/storage/slice_builder.hpp>
#include <ksparse/storage/stripe_builder.hpp>

namespace ksparse::detail {

template Inspection inspect_pattern(const char*, const SpaceOf<DefaultDevice>&, Pattern&,
                                    const Array<Count, DefaultDevice>&);
template int find_node_size<DefaultDevice>(const SpaceOf<DefaultDevice>&, const Pattern&);
template SlicedPattern<DefaultDevice> build_sliced_pattern(const SpaceOf<DefaultDevice>&, const Pattern&,
                                                           const Slicing<DefaultDevice>&, const Selection&,
                                                           int);
template std::optional<StripePattern<DefaultDevice>> build_stripe_pattern<DefaultDevice>(
    const SpaceOf<DefaultDevice>&, const Pattern&, std::int64_t);

}  // namespace ksparse::detail
