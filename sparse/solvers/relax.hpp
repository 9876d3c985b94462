#pragma once

// Plain relaxation: x += M (b - A x).

#include <ksparse/solvers/solve.hpp>

namespace ksparse::detail {

template <class Scalar, class Device>
SolveReport solve_by_relaxation(const System<Scalar, Device>& system) {
  Solve<Scalar, Device> solve(Method::relax, system, 1);
  Progress& progress = solve.progress;
  const auto z = solve.allocate(1);
  std::vector<double> residuals = solve.true_residuals();
  while (progress.begin_cycle(residuals)) {
    system.precondition(solve.r(), z.data());
    for (const int j : progress.active()) solve.algebra.add(1, z.data() + j * solve.rows, 1, solve.x(j));
    residuals = solve.true_residuals();
    for (const int j : progress.active()) progress.estimate(j, residuals[j]);
    progress.end_iteration();
  }
  return solve.finish();
}

}  // namespace ksparse::detail
