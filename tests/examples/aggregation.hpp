#pragma once

// The coarse levels of multigrid.hpp, made on the host.

#include <ksparse/io/host_matrix.hpp>

#include <map>
#include <numeric>

namespace example {

/// P, with a one in each row for its aggregate. An aggregate starts as a row and all its neighbours; the rows
/// that are left over join a neighbour's.
inline ksparse::HostMatrix aggregate(const ksparse::HostMatrix& a) {
  std::vector<int> owners(a.rows, -1);
  int count = 0;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    bool is_free = owners[row] < 0;
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) is_free &= owners[a.column(k)] < 0;
    if (!is_free) continue;
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) owners[a.column(k)] = count;
    owners[row] = count++;
  }
  ksparse::HostMatrix p{a.rows, count, false, std::vector<std::int64_t>(a.rows + 1), owners, {}, {}};
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (auto k = a.row_offsets[row]; p.columns[row] < 0; ++k) p.columns[row] = owners[a.column(k)];
  }
  std::iota(p.row_offsets.begin(), p.row_offsets.end(), 0);
  p.values.assign(a.rows, 1);
  return p;
}

/// P^T A P. Its pattern depends only on those of A and P.
inline ksparse::HostMatrix coarsen(const ksparse::HostMatrix& a, const ksparse::HostMatrix& p) {
  std::vector<std::map<int, double>> rows(p.cols);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) {
      rows[p.columns[row]][p.columns[a.column(k)]] += a.values[k];
    }
  }
  ksparse::HostMatrix coarse{p.cols, p.cols, false, {0}, {}, {}, {}};
  for (const auto& row : rows) {
    for (const auto& [column, value] : row) {
      coarse.columns.push_back(column);
      coarse.values.push_back(value);
    }
    coarse.row_offsets.push_back(static_cast<std::int64_t>(coarse.columns.size()));
  }
  return coarse;
}

}  // namespace example
