#pragma once

#include <functional>
#include <string>
#include <vector>

namespace ksparse {

struct SolveOptions {
  /// The goal for |b - A x| / |b| in the 2-norm, for each right-hand side.
  double tolerance = 1e-8;
  int max_iterations = 10000;
  /// GMRES' iterations between restarts. It keeps one more vector than that for each right-hand side.
  int restart = 30;
  /// Replaces `count` numbers in host memory by their sums over the caller's ranks, as MPI_Allreduce would.
  /// Every rank makes the same calls.
  std::function<void(double* values, int count)> sum;
  /// Called after each iteration, counted from 1, with the method's own estimate for the worst right-hand
  /// side.
  std::function<void(int iteration, double relative_residual)> on_iteration;
};

enum class SolveStatus {
  converged,
  iteration_limit,
  stagnated,  ///< the residual no longer falls, as when rounding does not allow the tolerance
  diverged,
  breakdown  ///< the method cannot go on: for CG, the system is not positive definite
};

/// "converged", "iteration limit" and so on.
const char* to_string(SolveStatus status);

struct SolveReport {
  SolveStatus status = SolveStatus::converged;
  int iterations = 0;
  /// |b - A x| / |b|, computed from the answer, for the worst right-hand side and for each.
  double relative_residual = 0;
  std::vector<double> column_residuals;
  /// The worst right-hand side's relative residual at the start, and its estimate after each iteration.
  std::vector<double> residuals;
  /// One line on how the solve ended, with advice if it failed.
  std::string message;

  bool converged() const { return status == SolveStatus::converged; }
};

namespace detail {

enum class Method { cg, gmres, relax };

constexpr const char* name_of(Method method) {
  return method == Method::cg ? "cg" : method == Method::gmres ? "gmres" : "relax";
}

void require_valid(Method method, const SolveOptions& options);
std::string describe(Method method, const SolveReport& report);

}  // namespace detail
}  // namespace ksparse
