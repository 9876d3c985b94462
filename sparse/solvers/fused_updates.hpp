#pragma once

// CG's iteration as the two halves of a symmetric sweep (after Eisenstat), for A = L + D + U and E = d /
// omega, where d is the smoother's diagonal. With u = (E + L)^-1 r and w = E^-1 (E + U) p:
//
//   backward   w = u + beta w       p = w - E^-1 U p       sigma = p^H A p = sum 2 Re(conj(p) E w) - (2 E -
//   D) |p|^2 forward    x += alpha p         r -= alpha (L p + E w + (D - E) p)
//              u = E^-1 (r - L u)   rho = r^H M^-1 r = sum E |u|^2
//
// So the matrix is read once, and the residual itself is still at hand. Alpha and beta stay on the device.

#include <ksparse/gauss_seidel/engine.hpp>
#include <ksparse/solvers/cg.hpp>
#include <ksparse/storage/slice_kernel.hpp>

namespace ksparse::detail {

/// What the halves pass to each other.
struct FusedSums {
  double rho;
  double alpha;
  double beta;
};

/// Takes sigma, after a backward half.
struct FinishBackward {
  FusedSums* sums;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t, double sigma) const {
    sums->alpha = sums->rho / sigma;
  }
};

/// Takes rho and the residual's square, after a forward half.
struct FinishForward {
  FusedSums* sums;
  IterationNews* news;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t series, double total) const {
    if (series == 1) {
      news->square = total;
      return;
    }
    news->alpha = sums->alpha;
    news->beta = sums->beta = total / sums->rho;
    sums->rho = total;
  }
};

template <class Scalar, class Exact>
struct FusedVectors {
  using Real = RealOf<Scalar>;

  Scalar* p;
  Scalar* u;  // one stride after p
  Scalar* w;
  Scalar* r;
  Scalar* x;
  const Exact* inverse;
  const Exact* diagonal;  // null if `inverse` is its inverse
  Real omega;
  const FusedSums* sums;
  double* partial;
  std::int64_t slices;

  /// E^-1, E and D of a row, from its inverse diagonal.
  struct Scales {
    Real inverse_e;
    Real e;
    Real d;
  };
  KOKKOS_FORCEINLINE_FUNCTION Scales scales(std::int64_t position, const Exact& own_inverse) const {
    // Without a diagonal of its own, D = omega E. The weights keep that test out of the loops.
    const Exact* own = diagonal != nullptr ? diagonal : inverse;
    const Real own_weight = diagonal != nullptr ? 1 : 0;
    const Real scaled = omega * static_cast<Real>(real_part(own_inverse));
    const Real e = 1 / scaled;
    return {scaled, e,
            own_weight * static_cast<Real>(real_part(own[position])) + (1 - own_weight) * omega * e};
  }
};

template <class Scalar, class Exact>
struct FusedBackward {
  FusedVectors<Scalar, Exact> vectors;

  template <int Width, class Lanes, class RowSums>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Lanes& lanes, const Visit& visit, RowSums row_sums) const {
    const FusedVectors<Scalar, Exact> v = vectors;  // in registers, whatever the stores may alias
    const Input<Lanes, RowSums, Exact> inverse(lanes, row_sums, visit.slice, v.inverse);
    const Input<Lanes, RowSums, Scalar> u(lanes, row_sums, visit.slice, v.u);
    const Input<Lanes, RowSums, Scalar> w(lanes, row_sums, visit.slice, v.w);
    const auto beta = static_cast<RealOf<Scalar>>(v.sums->beta);
    PerLane<Lanes, Scalar> products[1];
    row_sums(products);
    const std::int64_t first = visit.slice.first;
    row_sums.settle(products[0], [&](int lane) {
      return Affine<Scalar>{u[lane] + beta * w[lane], v.scales(first + lane, inverse[lane]).inverse_e};
    });
    PerLane<Lanes, double> sigma;
    lanes.each(visit.slice.lanes, [&](int lane) {
      const auto [inverse_e, e, d] = v.scales(first + lane, inverse[lane]);
      const Scalar new_w = u[lane] + beta * w[lane];
      const Scalar new_p = new_w - inverse_e * products[0][lane];
      v.w[first + lane] = new_w;
      v.p[first + lane] = new_p;
      sigma[lane] = real_product(new_p, 2 * e * (new_w - new_p) + d * new_p);
    });
    const double total = sum_of_first(lanes, visit.slice.lanes, sigma);
    if (lanes.leads()) v.partial[visit.index] = total;
  }
};

template <class Scalar, class Exact>
struct FusedForward {
  static constexpr int known_vectors = 1;  // p

  FusedVectors<Scalar, Exact> vectors;

  template <int Width, class Lanes, class RowSums>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Lanes& lanes, const Visit& visit, RowSums row_sums) const {
    const FusedVectors<Scalar, Exact> v = vectors;  // in registers, whatever the stores may alias
    const Input<Lanes, RowSums, Exact> inverse(lanes, row_sums, visit.slice, v.inverse);
    const Input<Lanes, RowSums, Scalar> p(lanes, row_sums, visit.slice, v.p);
    const Input<Lanes, RowSums, Scalar> w(lanes, row_sums, visit.slice, v.w);
    const Input<Lanes, RowSums, Scalar> r(lanes, row_sums, visit.slice, v.r);
    const Input<Lanes, RowSums, Scalar> x(lanes, row_sums, visit.slice, v.x);
    const double step = v.sums->alpha;
    PerLane<Lanes, Scalar> products[2];  // L p and L u
    if constexpr (sweeps_while_summing<RowSums>) {
      const auto weight = static_cast<RealOf<Scalar>>(step);
      row_sums.sweep(products, weight, [&](int lane) {
        const auto [inverse_e, e, d] = v.scales(visit.slice.first + lane, inverse[lane]);
        return Affine<Scalar>{inverse_e * (r[lane] - weight * (e * (w[lane] - p[lane]) + d * p[lane])),
                              inverse_e};
      });
    } else {
      row_sums(products);
    }
    if (!is_cg_step(step)) return;  // the host sees the same, and stops
    const auto alpha = static_cast<RealOf<Scalar>>(step);
    const int rows = visit.slice.lanes;
    const std::int64_t first = visit.slice.first;
    PerLane<Lanes, Scalar> new_r;
    PerLane<Lanes, RealOf<Scalar>> factor;
    lanes.each(rows, [&](int lane) {
      const auto [inverse_e, e, d] = v.scales(first + lane, inverse[lane]);
      const Scalar direction = p[lane];
      factor[lane] = inverse_e;
      new_r[lane] = r[lane] - alpha * (products[0][lane] + e * (w[lane] - direction) + d * direction);
      v.x[first + lane] = x[lane] + alpha * direction;
      v.r[first + lane] = new_r[lane];
    });
    row_sums.settle(products[1],
                    [&](int lane) { return Affine<Scalar>{factor[lane] * new_r[lane], factor[lane]}; });
    PerLane<Lanes, double> rho;
    PerLane<Lanes, double> square;
    lanes.each(rows, [&](int lane) {
      const Scalar rest = new_r[lane] - products[1][lane];
      v.u[first + lane] = factor[lane] * rest;
      rho[lane] = factor[lane] * real_product(rest, rest);
      square[lane] = real_product(new_r[lane], new_r[lane]);
    });
    const double totals[] = {sum_of_first(lanes, rows, rho), sum_of_first(lanes, rows, square)};
    if (!lanes.leads()) return;
    v.partial[visit.index] = totals[0];
    v.partial[v.slices + visit.index] = totals[1];
  }
};

}  // namespace ksparse::detail
