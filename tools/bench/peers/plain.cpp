// The sweep that an application would write for itself, on one thread. It is the one to beat on a small
// level.

#include <algorithm>

#include "peer.hpp"

namespace bench {
namespace {

template <class Scalar>
void sweep_plainly(const Crs<Scalar>& a, const Scalar* b, Scalar* x) {
  const int* offsets = a.graph.row_map.data();
  const int* columns = a.graph.entries.data();
  const Scalar* values = a.values.data();
  const auto relax = [&](int row) {
    Scalar rest = b[row];
    Scalar diagonal = 0;
    for (int k = offsets[row]; k < offsets[row + 1]; ++k) {
      rest -= values[k] * x[columns[k]];
      if (columns[k] == row) diagonal = values[k];
    }
    x[row] += rest / diagonal;
  };
  std::fill_n(x, a.numRows(), Scalar(0));
  for (int row = 0; row < a.numRows(); ++row) relax(row);
  for (int row = a.numRows() - 1; row >= 0; --row) relax(row);
}

}  // namespace

std::vector<Peer> plain_peers() {
  if (ksparse::detail::is_gpu<Space>) return {};
  const auto set_up = [](const auto& a) {
    return as_apply(a, [a](const auto& b, const auto& x) { sweep_plainly(a, b.data(), x.data()); });
  };
  return {{"plain", "a plain loop", Role::smoother, {make_setting("one thread", set_up)}}};
}

}  // namespace bench
