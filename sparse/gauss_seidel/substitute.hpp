#pragma once

// The two halves of a preconditioner's sweep on stripes. They are cases of Relax, without its run-time
// choices.

#include <ksparse/storage/slice_kernel.hpp>

namespace ksparse::detail {

/// out = scale inverse (in - sum), or in the second half out = keep in - scale inverse sum. `out` may be
/// `in`.
template <class Scalar, class Exact>
struct Substitute {
  Scalar* out;
  const Scalar* in;
  const Exact* inverse;
  RealOf<Scalar> keep;
  RealOf<Scalar> scale;
  bool is_second;
  std::int64_t stride;  // from one vector to the next
  std::int64_t count;

  template <int Width, class Lanes, class RowSums>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Lanes& lanes, const Visit& visit, RowSums row_sums) const {
    const Substitute own = *this;  // in registers, whatever the stores may alias
    const auto start = [&](int w) { return Width == 1 ? 0 : (visit.first_vector + w) * own.stride; };
    const Input<Lanes, RowSums, Exact> inverses(lanes, row_sums, visit.slice, own.inverse);
    const Input<Lanes, RowSums, Scalar> first_in(lanes, row_sums, visit.slice, own.in + start(0));
    KSPARSE_UNROLL
    for (int w = 1; w < Width && visit.first_vector + w < own.count; ++w)
      row_sums.expect(own.in + start(w), visit.slice.first);
    PerLane<Lanes, Scalar> sums[Width];
    row_sums(sums);
    KSPARSE_UNROLL
    for (int w = 0; w < Width; ++w) {
      if (Width > 1 && visit.first_vector + w >= own.count) break;
      const std::int64_t at = start(w) + visit.slice.first;
      const auto formula = [&](int lane) {
        const Scalar factor = own.scale * convert<Scalar>(inverses[lane]);
        const Scalar given = w == 0 ? first_in[lane] : own.in[at + lane];
        return Affine<Scalar>{(own.is_second ? Scalar(own.keep) : factor) * given, factor};
      };
      row_sums.settle(sums[w], formula);
      lanes.each(visit.slice.lanes, [&](int lane) {
        const Affine<Scalar> row = formula(lane);
        own.out[at + lane] = row.base - row.factor * sums[w][lane];
      });
    }
  }
};

}  // namespace ksparse::detail
