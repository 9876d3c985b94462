#include <ksparse/ordering/diagonals.hpp>
#include <ksparse/ordering/sweep_graph.hpp>

namespace ksparse::detail {

template class SweepGraph<DefaultDevice>;
template std::optional<std::vector<OffDiagonal>> find_diagonals<DefaultDevice>(const SpaceOf<DefaultDevice>&,
                                                                               const Pattern&, int, Search);

}  // namespace ksparse::detail
