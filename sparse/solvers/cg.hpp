#pragma once

// Preconditioned conjugate gradients, on all right-hand sides in step.

#include <ksparse/solvers/solve.hpp>

namespace ksparse::detail {

/// Whether CG may take the step rho / sigma. A definite system, of either sign, keeps it positive.
KOKKOS_FORCEINLINE_FUNCTION bool is_cg_step(double alpha) { return alpha > 0 && alpha < 1e300; }

template <class Scalar, class Device>
void run_cg_cycle(Solve<Scalar, Device>& solve, Scalar* work) {
  auto& algebra = solve.algebra;
  Progress& progress = solve.progress;
  const std::int64_t rows = solve.rows;
  Scalar* p = work;
  Scalar* q = work + solve.count * rows;  // M r, and then A p
  std::vector<double> rho(solve.count);
  // Each of these visits the active right-hand sides, with the sum that was queued for each.
  const auto with_sums = [&](auto visit) {
    const auto sums = algebra.collect();
    for (std::size_t k = 0; k < sums.size(); ++k) visit(progress.active()[k], real_part(sums[k]));
  };
  for (std::int64_t j = 0; j < solve.count; ++j) algebra.add(0, nullptr, 0, p + j * rows);
  do {
    solve.system.precondition(solve.r(), q);
    for (const int j : progress.active()) algebra.dot(solve.r(j), q + j * rows);
    bool definite = true;
    with_sums([&](int j, double sum) {
      definite = definite && (rho[j] == 0 || sum / rho[j] > 0);
      algebra.add(1, q + j * rows, convert<Scalar>(rho[j] == 0 ? 0 : sum / rho[j]), p + j * rows);
      rho[j] = sum;
    });
    solve.system.multiply(p, q);
    for (const int j : progress.active()) algebra.dot(p + j * rows, q + j * rows);
    std::vector<double> alpha(solve.count);
    with_sums([&](int j, double sigma) {
      alpha[j] = rho[j] / sigma;
      definite = definite && is_cg_step(alpha[j]);
    });
    if (!definite) return progress.break_down();
    for (const int j : progress.active())
      algebra.step(alpha[j], p + j * rows, q + j * rows, solve.x(j), solve.r(j));
    with_sums([&](int j, double sum) { progress.estimate(j, solve.relative(j, sum)); });
  } while (progress.end_iteration());
}

template <class Scalar, class Device>
SolveReport solve_by_cg(const System<Scalar, Device>& system) {
  Solve<Scalar, Device> solve(Method::cg, system, 1);
  const auto work = solve.allocate(2);
  while (solve.progress.begin_cycle(solve.true_residuals())) run_cg_cycle(solve, work.data());
  return solve.finish();
}

}  // namespace ksparse::detail
