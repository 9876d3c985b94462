#pragma once

// The forms of a matrix that peers take, made on the device.

#include <optional>

#include "peer.hpp"

namespace bench {

/// Sliced ELLPACK: slices of `height` rows, column by column, padded with the column -1.
struct SlicedEll {
  static constexpr int height = 32;
  Kokkos::View<int*, Device> slice_offsets;
  Kokkos::View<int*, Device> columns;
  Vector values;
};

/// Nothing if padding would more than triple the matrix.
std::optional<SlicedEll> to_sliced_ell(const Matrix& a);

enum class Triangle {
  lower,        // D + L
  scaled_upper  // D^-1 (D + U)
};

Matrix triangle_of(const Matrix& a, Triangle triangle);

}  // namespace bench
