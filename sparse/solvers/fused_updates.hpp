#pragma once

// CG's iteration as the two halves of a symmetric sweep (after Eisenstat). Let A = L + D + U, and E = d /
// omega for the smoother's diagonal d. With u = (E + L)^-1 r and w = E^-1 (E + U) p:
//
//   backward:  w     = u + beta w
//              p     = w - E^-1 U p
//              sigma = p^H A p = sum of 2 Re(conj(p) E w) - (2 E - D) |p|^2
//
//   forward:   x    += alpha p
//              r    -= alpha (L p + E w + (D - E) p)
//              u     = E^-1 (r - L u)
//              rho   = r^H M^-1 r = sum of E |u|^2
//
// So the matrix is read once, and the residual itself is still at hand. Alpha and beta stay on the device.

#include <ksparse/gauss_seidel/parts.hpp>
#include <ksparse/solvers/cg.hpp>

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

template <class ScalarType, class Exact>
struct FusedVectors {
  using Scalar = ScalarType;
  static constexpr bool by_blocks = false;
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
  PartialDots partial;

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
struct FusedBackward : FusedVectors<Scalar, Exact> {
  static constexpr int known = 0;
  static constexpr int dots = 1;  // sigma
  struct Inputs {
    Exact inverse;
    Scalar u;
    Scalar w;
  };

  RealOf<Scalar> beta = 0;

  KOKKOS_FORCEINLINE_FUNCTION FusedBackward loaded(int /*slice*/) const {
    return {*this, static_cast<RealOf<Scalar>>(this->sums->beta)};
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_input(std::int64_t, Visit visit) const {
    visit(this->inverse);
    visit(this->u);
    visit(this->w);
  }

  KOKKOS_FORCEINLINE_FUNCTION Inputs read(std::int64_t position, std::int64_t) const {
    return {this->inverse[position], this->u[position], this->w[position]};
  }

  KOKKOS_FORCEINLINE_FUNCTION Affine<Scalar> affine(std::int64_t position, const Inputs& row, Scalar) const {
    return {row.u + beta * row.w, this->scales(position, row.inverse).inverse_e};
  }

  KOKKOS_FORCEINLINE_FUNCTION DotTerms write(std::int64_t position, std::int64_t, const Inputs& row,
                                             Scalar known_sum, Scalar sum) const {
    const auto [inverse_e, e, d] = this->scales(position, row.inverse);
    const Scalar new_w = affine(position, row, known_sum).base;
    const Scalar new_p = new_w - inverse_e * sum;
    this->w[position] = new_w;
    this->p[position] = new_p;
    return {real_product(new_p, 2 * e * (new_w - new_p) + d * new_p), 0};
  }
};

template <class Scalar, class Exact>
struct FusedForward : FusedVectors<Scalar, Exact> {
  static constexpr int known = 1;  // p
  static constexpr int dots = 2;   // rho, and the residual's square
  struct Inputs {
    Exact inverse;
    Scalar p;
    Scalar w;
    Scalar r;
    Scalar x;
  };

  RealOf<Scalar> alpha = 0;  // 0 after a breakdown, which the host sees too; x then stays as it is

  KOKKOS_FORCEINLINE_FUNCTION FusedForward loaded(int /*slice*/) const {
    return {*this, static_cast<RealOf<Scalar>>(is_cg_step(this->sums->alpha) ? this->sums->alpha : 0)};
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_input(std::int64_t, Visit visit) const {
    visit(this->inverse);
    visit(this->p);
    visit(this->w);
    visit(this->r);
    visit(this->x);
  }

  KOKKOS_FORCEINLINE_FUNCTION Inputs read(std::int64_t position, std::int64_t) const {
    return {this->inverse[position], this->p[position], this->w[position], this->r[position],
            this->x[position]};
  }

  KOKKOS_FORCEINLINE_FUNCTION Scalar residual(std::int64_t position, const Inputs& row,
                                              Scalar lower_p) const {
    const auto scales = this->scales(position, row.inverse);
    return row.r - alpha * (lower_p + scales.e * (row.w - row.p) + scales.d * row.p);
  }

  KOKKOS_FORCEINLINE_FUNCTION Affine<Scalar> affine(std::int64_t position, const Inputs& row,
                                                    Scalar lower_p) const {
    const auto inverse_e = this->scales(position, row.inverse).inverse_e;
    return {inverse_e * residual(position, row, lower_p), inverse_e};
  }

  KOKKOS_FORCEINLINE_FUNCTION DotTerms write(std::int64_t position, std::int64_t, const Inputs& row,
                                             Scalar lower_p, Scalar lower_u) const {
    const auto inverse_e = this->scales(position, row.inverse).inverse_e;
    const Scalar new_r = residual(position, row, lower_p);
    const Scalar rest = new_r - lower_u;
    this->x[position] = Affine<Scalar, true>{row.x, -alpha}.at(row.p);
    this->r[position] = new_r;
    this->u[position] = inverse_e * rest;
    return {inverse_e * real_product(rest, rest), real_product(new_r, new_r)};
  }
};

}  // namespace ksparse::detail
