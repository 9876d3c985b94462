#pragma once

// What kernels need of a DiaMatrix.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/formats/dia/padding.hpp>
#include <ksparse/formats/product.hpp>

namespace ksparse::detail {

/// a(row, row + offset) is in the slot start + row, which holds padding if there is no such entry.
struct DiagonalRef {
  std::int64_t start;
  int offset;
};

template <class Stored>
struct DiaView {
  const DiagonalRef* diagonals;  // on the host: the main one, then the lower and the upper at each distance
  int count;
  int rows;
  const Stored* values;

  int slices() const { return static_cast<int>(divide_up(rows, lane_count)); }
};

}  // namespace ksparse::detail
