#pragma once

// Preconditioned conjugate gradients, on all right-hand sides in step.

#include <ksparse/solvers/cycles.hpp>

namespace ksparse::detail {

/// Whether CG may take the step rho / sigma. A definite system, of either sign, keeps it positive.
KOKKOS_FORCEINLINE_FUNCTION bool is_cg_step(double alpha) { return alpha > 0 && alpha < 1e300; }

template <class Scalar, class Device>
void run_cg_cycle(Solve<Scalar, Device>& solve) {
  auto& algebra = solve.algebra;
  Progress& progress = solve.progress;
  const std::int64_t rows = solve.rows;
  Scalar* p = solve.work(2);
  Scalar* q = p + solve.stride();  // M r, and then A p
  std::vector<double> rho(solve.count);
  std::vector<int> sign(solve.count);
  // The preconditioned norm needs M r at the end of an iteration, and the others at the start of the next.
  const bool measures_z = solve.system.options.norm == ResidualNorm::preconditioned;
  for (int j = 0; j < solve.count; ++j) algebra.scale(0, p + j * rows);
  if (measures_z) solve.precondition(solve.r(), q);
  do {
    if (!measures_z) solve.precondition(solve.r(), q);
    for (const int j : progress.active()) algebra.dot(solve.r(j), q + j * rows);
    solve.with_sums(1, [&](int j, const Number* sum) {
      const double beta = rho[j] == 0 ? 0 : sum->real() / rho[j];
      if (!(beta >= 0)) return progress.break_down(j);
      algebra.add(1, q + j * rows, beta, p + j * rows);
      rho[j] = sum->real();
    });
    solve.multiply(p, q);
    for (const int j : progress.active()) algebra.dot(p + j * rows, q + j * rows);
    solve.with_sums(1, [&](int j, const Number* sigma) {
      // Without a preconditioner, a negative definite matrix takes negative steps throughout.
      const double alpha = rho[j] / sigma->real();
      if (sign[j] == 0) sign[j] = alpha < 0 && !solve.system.has_preconditioner ? -1 : 1;
      if (!is_cg_step(sign[j] * alpha)) return progress.break_down(j);
      algebra.step(alpha, p + j * rows, q + j * rows, solve.x(j), solve.r(j), solve.weights(j));
    });
    if (!measures_z) {
      solve.estimate_from_squares();
      continue;
    }
    algebra.collect();
    solve.precondition(solve.r(), q);
    for (const int j : progress.active()) {
      const auto& rhs = solve.rhs(j);
      algebra.squares({q + j * rows, 1, nullptr, false, 1 / (rhs.gain * rhs.preconditioned_norm)});
    }
    solve.with_sums(
        1, [&](int j, const Number* square) { progress.estimate_in_norm(j, std::sqrt(square->real())); });
  } while (progress.end_iteration());
}

template <class Scalar, class Device>
SolveReport solve_by_cg(const System<Scalar, Device>& system) {
  return solve_in_cycles<Scalar, Device>(Method::cg, system, run_cg_cycle<Scalar, Device>);
}

}  // namespace ksparse::detail
