#pragma once

// BiCGStab (van der Vorst), preconditioned from the right, on all right-hand sides in step:
//
//   rho = (shadow, r)     p = r + (rho / old rho) (alpha / omega) (p - omega v)
//   v = A M p             alpha = rho / (shadow, v)      x += alpha M p     r -= alpha v
//   t = A M r             omega = (t, r) / (t, t)        x += omega M r     r -= omega t

#include <ksparse/solvers/cycles.hpp>

namespace ksparse::detail {

struct BicgstabScalars {
  Number rho = 1;
  Number alpha = 0;
  Number omega = 1;
  double square = 0;  // of the residual after the first half
};

inline bool is_usable_factor(Number value) { return std::isfinite(std::abs(value)) && value != 0.0; }

/// omega = (t, r) / (t, t). Where t and r are almost orthogonal, as for a skew-symmetric matrix, that would
/// stall the method and ruin the next rho, so the step is lengthened (Sleijpen and van der Vorst).
inline Number stabilising_step(Number t_r, double t_t, double r_r) {
  constexpr double least_cosine = 1e-3;
  const double least = least_cosine * std::sqrt(t_t) * std::sqrt(r_r);
  return (std::abs(t_r) < least ? std::polar(least, std::arg(t_r)) : t_r) / t_t;
}

template <class Scalar, class Device>
void run_bicgstab_cycle(Solve<Scalar, Device>& solve) {
  auto& algebra = solve.algebra;
  Progress& progress = solve.progress;
  const std::int64_t rows = solve.rows;
  Scalar* shadow = solve.work(5);
  Scalar* p = shadow + solve.stride();
  Scalar* v = p + solve.stride();
  Scalar* z = v + solve.stride();  // M p, and then M r
  Scalar* t = z + solve.stride();
  std::vector<BicgstabScalars> scalars(solve.count);
  for (int j = 0; j < solve.count; ++j) {
    for (Scalar* set : {p, v}) algebra.scale(0, set + j * rows);
    // The usual shadow is r, which soon breaks down if it has few entries.
    progress.column(j).has_broken_down ? algebra.fill_random(1, shadow + j * rows)
                                       : algebra.copy(solve.r(j), shadow + j * rows);
  }
  do {
    for (const int j : progress.active()) algebra.dot(shadow + j * rows, solve.r(j), solve.weights(j));
    solve.with_sums(1, [&](int j, const Number* rho) {
      BicgstabScalars& own = scalars[j];
      if (!is_usable_factor(*rho)) return progress.break_down(j);
      algebra.add(-own.omega, v + j * rows, 1, p + j * rows);
      algebra.add(1, solve.r(j), *rho / own.rho * (own.alpha / own.omega), p + j * rows);
      own.rho = *rho;
    });
    solve.precondition(p, z);
    solve.multiply(z, v);
    for (const int j : progress.active()) algebra.dot(shadow + j * rows, v + j * rows, solve.weights(j));
    solve.with_sums(1, [&](int j, const Number* sigma) {
      BicgstabScalars& own = scalars[j];
      own.alpha = own.rho / *sigma;
      if (!is_usable_factor(own.alpha)) return progress.break_down(j);
      algebra.step(own.alpha, z + j * rows, v + j * rows, solve.x(j), solve.r(j), solve.weights(j));
    });
    solve.with_sums(1, [&](int j, const Number* square) { scalars[j].square = square->real(); });
    solve.precondition(solve.r(), z);
    solve.multiply(z, t);
    for (const int j : progress.active()) {
      algebra.dot(t + j * rows, solve.r(j), solve.weights(j));
      algebra.dot(t + j * rows, t + j * rows, solve.weights(j));
    }
    solve.with_sums(2, [&](int j, const Number* sums) {
      BicgstabScalars& own = scalars[j];
      own.omega = stabilising_step(sums[0], sums[1].real(), own.square);
      if (is_usable_factor(own.omega))
        return algebra.step(own.omega, z + j * rows, t + j * rows, solve.x(j), solve.r(j), solve.weights(j));
      progress.estimate(j, solve.relative(j, own.square));
      own.square == 0 ? progress.pause(j) : progress.break_down(j);
    });
    solve.estimate_from_squares();
  } while (progress.end_iteration());
}

template <class Scalar, class Device>
SolveReport solve_by_bicgstab(const System<Scalar, Device>& system) {
  return solve_in_cycles<Scalar, Device>(Method::bicgstab, system, run_bicgstab_cycle<Scalar, Device>);
}

}  // namespace ksparse::detail
