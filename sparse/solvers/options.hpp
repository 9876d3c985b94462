#pragma once

#include <ksparse/support/any_view.hpp>

#include <functional>
#include <string>
#include <vector>

namespace ksparse {

/// What the tolerances apply to, for r = b - A x, the magnitudes D of A's diagonal and the preconditioner M.
enum class ResidualNorm {
  automatic,      ///< |r| / |b|, and the solve goes on if |D^-1 r| / |D^-1 b| is then still large
  residual,       ///< |r| / |b|
  scaled,         ///< |D^-1 r| / |D^-1 b|
  preconditioned  ///< |M r| / |M b|
};

/// The vectors that a singular operator maps to zero. They need not be orthonormal or independent.
struct NullSpace {
  bool constant = false;
  AnyView vectors = {};
};

struct SolveOptions {
  /// The goal for the relative residual in the 2-norm, for each right-hand side.
  double tolerance = 1e-8;
  int max_iterations = 10000;
  /// GMRES' iterations between restarts. Each adds a vector for each right-hand side, or two if flexible.
  int restart = 30;
  /// Replaces `count` numbers in host memory by their sums over the caller's ranks, as MPI_Allreduce would.
  /// Every rank makes the same calls.
  std::function<void(double* values, int count)> sum;
  /// Called after each iteration, counted from 1, with the method's own estimate for the worst right-hand
  /// side.
  std::function<void(int iteration, double relative_residual)> on_iteration;

  ResidualNorm norm = ResidualNorm::automatic;
  /// A residual whose norm is no larger meets the goal too, whatever the size of b.
  double absolute_tolerance = 0;
  /// The operator's diagonal. Without it, D is that of a point smoother which holds the same matrix as the
  /// plan. Where D is unknown or zero, three products with random vectors estimate the size of the row.
  AnyView diagonal = {};
  /// It is projected out of the residual and of x.
  NullSpace null_space = {};
};

enum class SolveStatus {
  converged,
  iteration_limit,
  stagnated,  ///< the residual no longer falls, as when rounding does not allow the tolerance
  diverged,
  breakdown  ///< the method cannot go on: for CG, the system is not positive definite
};

/// The likely reason for a failure.
enum class FailureCause {
  none,  ///< the solve converged, or its status says all that is known
  rhs_not_finite,
  guess_not_finite,
  matrix_not_finite,
  preconditioner_not_finite,
  out_of_range,  ///< the answer overflows or underflows the scalar type
  rounding,      ///< the residual is as small as rounding allows
  row_scaling,   ///< the residual met the tolerance, but stayed large with each row divided by its diagonal
  rows_sum_to_zero,
  singular,
  indefinite,              ///< the matrix or the preconditioner, where the method needs a definite one
  unstable_preconditioner  ///< it amplifies errors
};

/// "converged", "iteration limit" and so on.
const char* to_string(SolveStatus status);
/// "none", "out of range" and so on.
const char* to_string(FailureCause cause);

struct SolveReport {
  /// Of the right-hand side that failed with the largest residual, if any did.
  SolveStatus status = SolveStatus::converged;
  /// The most that any right-hand side took.
  int iterations = 0;
  /// |b - A x| / |b|, computed from the answer, for the worst right-hand side and for each.
  double relative_residual = 0;
  std::vector<double> column_residuals;
  /// The worst right-hand side's relative residual at the start, and its estimate after each iteration, in
  /// the norm that the method was reducing.
  std::vector<double> residuals;
  /// One line on how the solve ended, with advice if it failed.
  std::string message;

  std::vector<SolveStatus> column_statuses = {};
  FailureCause cause = FailureCause::none;
  /// |D^-1 r| / |D^-1 b|, for the worst right-hand side.
  double scaled_residual = 0;
  /// |M r| / |M b| likewise, if that is the norm.
  double preconditioned_residual = 0;
  /// The part of |b - A x| / |b| in the given null space, which the other residuals leave out.
  double null_space_residual = 0;

  bool converged() const { return status == SolveStatus::converged; }
};

namespace detail {

enum class Method { cg, gmres, relax, fgmres, bicgstab, minres };

const char* name_of(Method method);
void require_valid(Method method, const SolveOptions& options);

}  // namespace detail
}  // namespace ksparse
