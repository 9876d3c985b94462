#include <ksparse/solvers/message.hpp>

#include <fmt/format.h>

#include <algorithm>

namespace ksparse::detail {
namespace {

/// For a failure whose cause is not known.
const char* general_advice(Method method, SolveStatus status) {
  if (status == SolveStatus::converged || status == SolveStatus::iteration_limit) return "";
  if (method == Method::cg || method == Method::minres)
    return ": the matrix or its preconditioner may not be symmetric; try GMRES";
  if (method == Method::relax || method == Method::bicgstab) return "; try GMRES";
  return status == SolveStatus::stagnated ? ": try a longer restart or another preconditioner"
                                          : ": the matrix or its preconditioner may be singular";
}

std::string advice(Method method, const SolveReport& report) {
  switch (report.cause) {
    case FailureCause::rhs_not_finite:
      return ": b holds a NaN or an infinity";
    case FailureCause::guess_not_finite:
      return ": the guess in x holds a NaN or an infinity";
    case FailureCause::matrix_not_finite:
      return ": the matrix holds a NaN or an infinity";
    case FailureCause::preconditioner_not_finite:
      return ": the preconditioner gives a NaN or an infinity; try another, or none";
    case FailureCause::out_of_range:
      return ": the answer is outside the range of the scalar type; rescale the matrix or b";
    case FailureCause::rounding:
      return ": rounding allows no less; try a looser tolerance";
    case FailureCause::row_scaling:
      return fmt::format(
          ": with each row divided by its diagonal it is {:.2e}, so x may be wrong in the rows with a small "
          "diagonal",
          report.scaled_residual);
    case FailureCause::rows_sum_to_zero:
      return ": the matrix seems singular, since its rows sum to zero, and b is not in its range; give the "
             "constant as the null space";
    case FailureCause::singular:
      return ": the matrix seems singular, and b is not in its range; give the whole null space, or add the "
             "missing constraints";
    case FailureCause::indefinite:
      return method == Method::cg
                 ? ": the matrix or its preconditioner is not positive definite; try GMRES or MINRES"
                 : ": the preconditioner is not positive definite; try GMRES, or no preconditioner";
    case FailureCause::unstable_preconditioner:
      return method == Method::relax ? ": each iteration amplifies the error; try GMRES"
                                     : ": the preconditioner amplifies errors on this matrix; try without "
                                       "it, with a long restart "
                                       "if the method is GMRES";
    case FailureCause::none:
      break;
  }
  return general_advice(method, report.status);
}

}  // namespace

std::string describe(Method method, const SolveOptions& options, const SolveReport& report) {
  std::string text =
      fmt::format("{} after {} iteration{}, at a relative residual of {:.2e}", to_string(report.status),
                  report.iterations, report.iterations == 1 ? "" : "s", report.relative_residual);
  if (options.norm == ResidualNorm::scaled) text += fmt::format(" ({:.2e} scaled)", report.scaled_residual);
  if (options.norm == ResidualNorm::preconditioned)
    text += fmt::format(" ({:.2e} preconditioned)", report.preconditioned_residual);
  if (report.null_space_residual > std::max(options.tolerance, report.relative_residual))
    text +=
        fmt::format(", besides {:.2e} in the null space, which no x can remove", report.null_space_residual);
  const auto& statuses = report.column_statuses;
  const auto has_failed = [](SolveStatus status) { return status != SolveStatus::converged; };
  if (statuses.size() > 1 && !report.converged()) {
    text += fmt::format(", for {} of {} right-hand sides",
                        std::count_if(statuses.begin(), statuses.end(), has_failed), statuses.size());
  }
  return text + advice(method, report);
}

}  // namespace ksparse::detail
