#include "input/diagonals.hpp"

#include "input/entries.hpp"

namespace ksparse::cli {

HostArray diagonal_for_norm(const HostMatrix& a, ResidualNorm norm) {
  std::vector<double> sizes(a.rows);
  for (std::int64_t i = 0; i < a.rows; ++i) sizes[i] = magnitude(entry_of(a, i, i));
  HostArray diagonal{a.rows, 1, false, sizes};
  for (std::int64_t i = 0; i < a.rows && norm == ResidualNorm::automatic; ++i) {
    for (auto k = a.row_offsets[i]; k < a.row_offsets[i + 1]; ++k) {
      // |a_ii a_jj| / |a_ij a_ji| is the same however rows and columns are scaled.
      const std::int64_t j = a.column(k);
      const double ratio = sizes[i] / magnitude(value_at(a, k));
      if (ratio < 1e-4 && sizes[i] <= sizes[j] && ratio * sizes[j] < 1e-8 * magnitude(entry_of(a, j, i)))
        diagonal.values[i] = 0;
    }
  }
  return diagonal;
}

HostArray definite_diagonal(const HostMatrix& a) {
  std::vector<double> own(a.rows);
  for (std::int64_t i = 0; i < a.rows; ++i) own[i] = entry_of(a, i, i).real();
  HostArray diagonal{a.rows, 1, false, own};
  for (std::int64_t i = 0; i < a.rows; ++i) {
    if (own[i] > 0) continue;
    double sum = -own[i];
    double largest = 0;
    for (auto k = a.row_offsets[i]; k < a.row_offsets[i + 1]; ++k) {
      const double size = magnitude(value_at(a, k));
      largest = std::max(largest, size);
      if (own[a.column(k)] > 0) sum += size / own[a.column(k)] * size;
    }
    diagonal.values[i] = sum > 0 ? sum : largest > 0 ? largest : 1;
  }
  return diagonal;
}

}  // namespace ksparse::cli
