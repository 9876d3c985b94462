#pragma once

// What kernels need of a CsrMatrix.

#include <ksparse/formats/selection.hpp>

namespace ksparse::detail {

/// With nodes, a row here is a node, and an entry is a block, whose rows are numbered in the order of the
/// sweep.
template <class Stored>
struct CsrView {
  Indices offsets;
  const int* columns;
  const Stored* values;
  int size;             // positions
  int block_bits = 31;  // a gap of one row follows each 2^block_bits positions
  std::int64_t last;    // row, which the upper triangle counts back from
  int node_size = 1;
  const Stored* within;  // the strict triangle of each row's diagonal block, or null
  std::int64_t slots;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of(std::int64_t position, Part part) const {
    const std::int64_t row = position + (position >> block_bits);
    return part == Part::upper ? last - row : row;
  }

  /// Where a block's value (r, j) is. A CPU keeps each block together, and a warp reads one value of many.
  template <int Size, bool InPlanes>
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t value_at(std::int64_t slot, int r, int j) const {
    return InPlanes ? (j * Size + r) * slots + slot : (slot * Size + j) * Size + r;
  }

  /// Likewise in `within`, for j < r.
  template <int Size>
  static KOKKOS_FORCEINLINE_FUNCTION std::int64_t within_at(std::int64_t row, int r, int j) {
    return row * (Size * (Size - 1) / 2) + r * (r - 1) / 2 + j;
  }
};

}  // namespace ksparse::detail
