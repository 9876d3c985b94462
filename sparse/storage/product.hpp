#pragma once

// The update of a plain product.

#include <ksparse/storage/slice_kernel.hpp>
#include <ksparse/support/vectors.hpp>

namespace ksparse::detail {

/// out = alpha A x + beta in, or with the conjugate of A x. If beta is zero, `in` is not read.
template <class Scalar>
struct ProductUpdate {
  Scalar alpha;
  Scalar beta;
  Vectors<const Scalar> in;
  Vectors<Scalar> out;
  const int* rows = nullptr;  // of `in` and `out`, for each position; null if the two are the same
  bool conjugated = false;

  /// Finishes `count` rows of the j-th vector.
  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void write(const Lanes& lanes, int first, int count, std::int64_t j,
                                         PerLane<Lanes, Scalar>& sum) const {
    if (is_complex<Scalar> && conjugated)
      lanes.each(count, [&](int lane) { sum[lane] = conjugate(sum[lane]); });
    const Scalar factor = alpha;
    if (rows != nullptr || out.row_stride != 1) {
      lanes.each(count, [&](int lane) {
        const int row = mapped(rows, first + lane);
        out(row, j) = beta == Scalar() ? factor * sum[lane] : factor * sum[lane] + beta * in(row, j);
      });
    } else if (Scalar* y = out.column(j) + first; beta == Scalar()) {
      lanes.each(count, [&](int lane) { y[lane] = factor * sum[lane]; });
    } else {
      const Scalar* old = in.column(j) + first;
      const Scalar old_factor = beta;
      lanes.each(count, [&](int lane) { y[lane] = factor * sum[lane] + old_factor * old[lane]; });
    }
  }

  template <int Width, class Lanes, class RowSums>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Lanes& lanes, const Visit& visit, RowSums row_sums) const {
    PerLane<Lanes, Scalar> sums[Width];
    row_sums(sums);
    const int count = visit.slice.lanes;
    const int first = visit.slice.first;
    KSPARSE_UNROLL
    for (int w = 0; w < Width; ++w) {
      const std::int64_t j = Width == 1 ? 0 : visit.first_vector + w;
      if (j >= out.count) break;
      write(lanes, first, count, j, sums[w]);
    }
  }
};

}  // namespace ksparse::detail
