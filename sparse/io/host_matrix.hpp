#pragma once

#include <cstdint>
#include <vector>

namespace ksparse {

/// A CSR matrix in host memory, counted from 0. One that was read from a file has its symmetry expanded, its
/// rows sorted by column and its duplicates summed.
struct HostMatrix {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  bool is_complex = false;
  std::vector<std::int64_t> row_offsets;   ///< rows + 1 of them
  std::vector<std::int32_t> columns;       ///< empty when `wide_columns` is in use
  std::vector<std::int64_t> wide_columns;  ///< in use when `cols` exceeds the range of int32
  std::vector<double> values;              ///< real and imaginary parts alternate when `is_complex`

  std::int64_t entries() const { return row_offsets.empty() ? 0 : row_offsets.back(); }
  std::int64_t column(std::int64_t entry) const {
    return wide_columns.empty() ? columns[entry] : wide_columns[entry];
  }
};

/// A dense array in host memory, column after column.
struct HostArray {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  bool is_complex = false;
  std::vector<double> values;  ///< real and imaginary parts alternate when `is_complex`
};

}  // namespace ksparse
