#pragma once

// CG's iteration as the two halves of a symmetric sweep (after Eisenstat), for A = L + D + U and E = d /
// omega, where d is the smoother's diagonal. With u = (E + L)^-1 r and w = E^-1 (E + U) p:
//
//   backward   w = u + beta w       p = w - E^-1 U p       sigma = p^H A p = sum 2 Re(conj(p) E w) - (2 E -
//   D) |p|^2 forward    x += alpha p         r -= alpha (L p + E w + (D - E) p)
//              u = E^-1 (r - L u)   rho = r^H M^-1 r = sum E |u|^2
//
// So the matrix is read once, and the residual itself is still at hand. Alpha and beta stay on the device.

#include <ksparse/solvers/cg.hpp>
#include <ksparse/storage/slice_kernel.hpp>

namespace ksparse::detail {

/// The sums of an iteration. Rho and the residual's square take turns between two places.
struct FusedSums {
  double sigma;
  double rho_and_square[2][2];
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
  int turn;  // where the newest rho is
  double* partial;
  std::int64_t slices;

  /// Calls visit(lane, position, E^-1, E, D) on the rows of a slice.
  template <class Lanes, class Row>
  KOKKOS_FORCEINLINE_FUNCTION void each_row(const Lanes& lanes, const Slice& slice, Row row) const {
    // Without a diagonal of its own, D = omega E. The weights keep that test out of the loop.
    const std::int64_t first = slice.first;
    const Exact* own = diagonal != nullptr ? diagonal : inverse;
    const Real own_weight = diagonal != nullptr ? 1 : 0;
    lanes.each(slice.lanes, [&, given = inverse, damping = omega](int lane) {
      const Real scaled = damping * static_cast<Real>(real_part(given[first + lane]));
      const Real e = 1 / scaled;
      row(lane, first + lane, scaled, e,
          own_weight * static_cast<Real>(real_part(own[first + lane])) + (1 - own_weight) * damping * e);
    });
  }
};

template <class Scalar, class Exact>
struct FusedBackward : FusedVectors<Scalar, Exact> {
  template <int Width, class Lanes, class RowSums>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Lanes& lanes, const Visit& visit, RowSums row_sums) const {
    lanes.expect(this->inverse, visit.slice.first);
    lanes.expect(this->u, visit.slice.first);
    lanes.expect(this->w, visit.slice.first);
    PerLane<Lanes, Scalar> products[1];
    row_sums(products);
    const FusedVectors<Scalar, Exact> v = *this;
    const auto beta = static_cast<RealOf<Scalar>>(v.sums->rho_and_square[v.turn][0] /
                                                  v.sums->rho_and_square[1 - v.turn][0]);
    PerLane<Lanes, double> sigma;
    v.each_row(lanes, visit.slice, [&](int lane, std::int64_t i, auto inverse_e, auto e, auto d) {
      const Scalar new_w = v.u[i] + beta * v.w[i];
      const Scalar new_p = new_w - inverse_e * products[0][lane];
      v.w[i] = new_w;
      v.p[i] = new_p;
      sigma[lane] = real_product(new_p, 2 * e * (new_w - new_p) + d * new_p);
    });
    const double total = sum_of_first(lanes, visit.slice.lanes, sigma);
    if (lanes.leads()) v.partial[visit.index] = total;
  }
};

template <class Scalar, class Exact>
struct FusedForward : FusedVectors<Scalar, Exact> {
  template <int Width, class Lanes, class RowSums>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Lanes& lanes, const Visit& visit, RowSums row_sums) const {
    lanes.expect(this->inverse, visit.slice.first);
    lanes.expect(this->p, visit.slice.first);
    lanes.expect(this->w, visit.slice.first);
    lanes.expect(this->r, visit.slice.first);
    lanes.expect(this->x, visit.slice.first);
    PerLane<Lanes, Scalar> products[2];  // L p and L u
    row_sums(products);
    const FusedVectors<Scalar, Exact> v = *this;
    const double step = v.sums->rho_and_square[v.turn][0] / v.sums->sigma;
    if (!is_cg_step(step)) return;  // the host sees the same, and stops
    const auto alpha = static_cast<RealOf<Scalar>>(step);
    PerLane<Lanes, double> rho;
    PerLane<Lanes, double> square;
    v.each_row(lanes, visit.slice, [&](int lane, std::int64_t i, auto inverse_e, auto e, auto d) {
      const Scalar direction = v.p[i];
      const Scalar new_x = v.x[i] + alpha * direction;
      const Scalar new_r = v.r[i] - alpha * (products[0][lane] + e * (v.w[i] - direction) + d * direction);
      const Scalar rest = new_r - products[1][lane];
      v.x[i] = new_x;
      v.r[i] = new_r;
      v.u[i] = inverse_e * rest;
      rho[lane] = inverse_e * real_product(rest, rest);
      square[lane] = real_product(new_r, new_r);
    });
    const double totals[] = {sum_of_first(lanes, visit.slice.lanes, rho),
                             sum_of_first(lanes, visit.slice.lanes, square)};
    if (!lanes.leads()) return;
    v.partial[visit.index] = totals[0];
    v.partial[v.slices + visit.index] = totals[1];
  }
};

}  // namespace ksparse::detail
