#include <ksparse/solvers/options.hpp>
#include <ksparse/support/error.hpp>

#include <fmt/format.h>

namespace ksparse {

const char* to_string(SolveStatus status) {
  switch (status) {
    case SolveStatus::converged:
      return "converged";
    case SolveStatus::iteration_limit:
      return "iteration limit";
    case SolveStatus::stagnated:
      return "stagnated";
    case SolveStatus::diverged:
      return "diverged";
    case SolveStatus::breakdown:
      break;
  }
  return "breakdown";
}

void detail::require_valid(Method method, const SolveOptions& options) {
  const char* function = name_of(method);
  if (!(options.tolerance >= 0))
    refuse(function, "options.tolerance", "0 or more", fmt::to_string(options.tolerance));
  if (options.max_iterations < 0) {
    refuse(function, "options.max_iterations", "0 or more", fmt::to_string(options.max_iterations));
  }
  if (options.restart < 1) refuse(function, "options.restart", "1 or more", fmt::to_string(options.restart));
}

std::string detail::describe(Method method, const SolveReport& report) {
  const char* advice = "";
  if (report.status == SolveStatus::breakdown) {
    advice = method == Method::cg
                 ? ": the matrix or its preconditioner is not positive definite; try GMRES"
                 : ": the matrix or its preconditioner is singular, or gives numbers that are not finite";
  } else if (report.status == SolveStatus::diverged) {
    advice = method == Method::gmres ? ": the preconditioner is unstable on this matrix" : "; try GMRES";
  } else if (report.status == SolveStatus::stagnated) {
    advice = method == Method::gmres ? ": try a longer restart, another preconditioner or a looser tolerance"
                                     : ": rounding allows no less; try a looser tolerance";
  }
  return fmt::format("{} after {} iteration{}, at a relative residual of {:.2e}{}", to_string(report.status),
                     report.iterations, report.iterations == 1 ? "" : "s", report.relative_residual, advice);
}

}  // namespace ksparse
