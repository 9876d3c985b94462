// The sweep that an application would write for itself, on one thread. It is the one to beat on a small
// level.

#include <algorithm>

#include "peer.hpp"

namespace bench {

std::vector<Peer> plain_peers() {
  if (ksparse::detail::is_gpu<Space>) return {};
  const auto set_up = [](const Matrix& a) -> Apply {
    return [a](const Vector& b, const Vector& result) {
      const int* offsets = a.graph.row_map.data();
      const int* columns = a.graph.entries.data();
      const double* values = a.values.data();
      double* x = result.data();
      const auto relax = [&](int row) {
        double rest = b.data()[row];
        double diagonal = 0;
        for (int k = offsets[row]; k < offsets[row + 1]; ++k) {
          rest -= values[k] * x[columns[k]];
          if (columns[k] == row) diagonal = values[k];
        }
        x[row] += rest / diagonal;
      };
      std::fill_n(x, a.numRows(), 0);
      for (int row = 0; row < a.numRows(); ++row) relax(row);
      for (int row = a.numRows() - 1; row >= 0; --row) relax(row);
    };
  };
  return {{"plain", "a plain loop", Role::smoother, {{"one thread", set_up}}}};
}

}  // namespace bench
