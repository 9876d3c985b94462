#pragma once

// The row formula of a plain product, and what the formats of a plan share.

#include <ksparse/formats/formula.hpp>
#include <ksparse/formats/summary.hpp>

namespace ksparse::detail {

/// y = alpha A x + beta y, or with the conjugate of A x. If beta is zero, y is not read.
template <class ScalarType>
struct Product : PlainFormula {
  using Scalar = ScalarType;
  struct Inputs {};

  Scalar alpha;
  Scalar beta;
  Vectors<Scalar> y;
  const int* rows;  // of y, for each position; null if the two are the same
  bool conjugated;

  /// For one row, or for a SIMD register of them. `old()` loads y.
  template <class Sum, class Old>
  KOKKOS_FORCEINLINE_FUNCTION Sum result(const Sum& sum, Old old) const {
    return beta == Scalar() ? alpha * sum : alpha * sum + beta * old();
  }

  KOKKOS_FORCEINLINE_FUNCTION Product loaded(int /*slice*/) const { return *this; }
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_input(std::int64_t, Visit) const {}
  KOKKOS_FORCEINLINE_FUNCTION Inputs read(std::int64_t, std::int64_t) const { return {}; }
  KOKKOS_FORCEINLINE_FUNCTION Affine<Scalar> affine(std::int64_t, Inputs, Scalar) const { return {}; }

  KOKKOS_FORCEINLINE_FUNCTION DotTerms write(std::int64_t position, std::int64_t vector, Inputs, Scalar,
                                             Scalar sum) const {
    if (is_complex<Scalar> && conjugated) sum = conjugate(sum);
    const auto store = [&](Scalar& own) { own = result(sum, [&] { return own; }); };
    if (rows == nullptr && y.row_stride == 1) {  // apart, so that it is vectorised
      store(y.column(vector)[position]);
    } else {
      store(y(mapped(rows, position), vector));
    }
    return {};
  }
};

/// The order in which a plan's format wants its vectors.
template <class Device>
struct ProductOrder {
  Schedule<Device> schedule;            // of y
  Array<int, Device> column_positions;  // of x; empty if it keeps its order
};

}  // namespace ksparse::detail
