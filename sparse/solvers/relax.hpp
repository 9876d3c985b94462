#pragma once

// Plain relaxation: x += M (b - A x).

#include <ksparse/solvers/cycles.hpp>

namespace ksparse::detail {

template <class Scalar, class Device>
void run_relaxation_cycle(Solve<Scalar, Device>& solve) {
  Progress& progress = solve.progress;
  Scalar* z = solve.work(1);
  do {
    solve.precondition(solve.r(), z);
    for (const int j : progress.active()) solve.algebra.add(1, z + j * solve.rows, 1, solve.x(j));
    solve.compute_residuals();
    for (const int j : progress.active()) solve.algebra.dot(solve.r(j), solve.r(j), solve.weights(j));
    solve.estimate_from_squares();
  } while (progress.end_iteration());
}

template <class Scalar, class Device>
SolveReport solve_by_relaxation(const System<Scalar, Device>& system) {
  return solve_in_cycles<Scalar, Device>(Method::relax, system, run_relaxation_cycle<Scalar, Device>);
}

}  // namespace ksparse::detail
