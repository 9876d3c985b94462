#pragma once

// The forms of a matrix that peers take, made on the device.

#include <optional>

#include "peer.hpp"

namespace bench {

/// Sliced ELLPACK: slices of `height` rows, column by column, padded with the column -1.
template <class Scalar>
struct SlicedEll {
  static constexpr int height = 32;
  Kokkos::View<int*, Device> slice_offsets;
  Kokkos::View<int*, Device> columns;
  Scalars<Scalar> values;
};

/// Nothing if padding would more than triple the matrix.
template <class Scalar>
std::optional<SlicedEll<Scalar>> to_sliced_ell(const Crs<Scalar>& a);

enum class Triangle {
  lower,        // D + L
  scaled_upper  // D^-1 (D + U)
};

template <class Scalar>
Crs<Scalar> triangle_of(const Crs<Scalar>& a, Triangle triangle);

}  // namespace bench
