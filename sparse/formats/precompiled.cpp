#include <ksparse/formats/inspect.hpp>
#include <ksparse/formats/sell/builder.hpp>

namespace ksparse::detail {

template Inspection inspect_pattern(const char*, const SpaceOf<DefaultDevice>&, Pattern&,
                                    const Array<Count, DefaultDevice>&);
template int find_node_size<DefaultDevice>(const SpaceOf<DefaultDevice>&, const Pattern&);
template Nodes<DefaultDevice> find_nodes(const SpaceOf<DefaultDevice>&, const Pattern&, DiagonalBlocks);
KSPARSE_BUILD_SELL(, 1)
KSPARSE_BUILD_SELL(, 2)

}  // namespace ksparse::detail
