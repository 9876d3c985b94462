#pragma once

// What kernels need of a CsrMatrix.

#include <ksparse/formats/selection.hpp>

namespace ksparse::detail {

template <class Stored>
struct CsrView {
  Indices offsets;
  const int* columns;
  const Stored* values;
  int size;             // positions
  int block_bits = 31;  // a gap of one row follows each 2^block_bits positions
  std::int64_t last;    // row, which the upper triangle counts back from

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of(std::int64_t position, Part part) const {
    const std::int64_t row = position + (position >> block_bits);
    return part == Part::upper ? last - row : row;
  }
};

}  // namespace ksparse::detail
