#include "commands/method.hpp"

#include "fail.hpp"

namespace ksparse::cli {
namespace {

/// Whether CG's symmetry is missing only in the columns of rows that hold nothing but their diagonal.
bool is_symmetric_once_eliminated(const Survey& found) {
  return found.first_far_from_hermitian && found.is_hermitian_but_for_unit_rows &&
         found.only_triangle.empty();
}

}  // namespace

MethodChoice choose_method(const Request& request, const HostMatrix& a, const Survey& found) {
  std::string symmetric = self_adjoint(a);
  // Boundary conditions leave a positive entry in such rows, whatever the sign of the rest.
  const bool but_for_unit_rows = is_symmetric_once_eliminated(found) && found.unit_rows_are_positive;
  const bool is_symmetric = !found.first_far_from_hermitian || but_for_unit_rows;
  const bool needs_symmetry = request.method == Method::cg || request.method == Method::minres;
  if (needs_symmetry && !is_symmetric) {
    const Position at = *found.first_far_from_hermitian;
    fail(
        "{0}: the matrix is not {1}, as {4} needs: compare entries ({2}, {3}) and ({3}, {2}); try GMRES, "
        "with "
        "--method gmres",
        request.matrix, symmetric, at.row, at.column, request.method == Method::cg ? "CG" : "MINRES");
  }
  if (request.method) return {*request.method, "as asked", needs_symmetry && but_for_unit_rows};
  if (!is_symmetric) {
    const std::string hint =
        found.only_triangle.empty() ? "" : ": it holds only its " + found.only_triangle + " triangle";
    return {Method::gmres, "since the matrix is not " + symmetric + hint};
  }
  if (found.diagonal_sign == 0)
    return {Method::gmres, "since the diagonal is not all positive or all negative"};
  if (but_for_unit_rows) {
    symmetric += " but for its unit rows,";
  } else if (!found.is_hermitian) {
    symmetric = "nearly " + symmetric;
  }
  return {Method::cg,
          fmt::format("since the matrix is {} with a {} diagonal", symmetric,
                      found.diagonal_sign > 0 ? "positive" : "negative"),
          but_for_unit_rows};
}

std::vector<Method> fallbacks(const Request& request, const Survey& found, Method first) {
  if (request.method) return {};
  if (first == Method::cg) return {Method::gmres, Method::minres};
  if (is_symmetric_once_eliminated(found) && found.diagonal_sign != 0) return {Method::cg};
  if (found.is_hermitian && request.preconditioner == Preconditioner::none) return {Method::minres};
  return {};
}

std::optional<MethodChoice> fall_back(const Survey& found, const MethodChoice& failed,
                                      const SolveReport& report, Method next) {
  const FailureCause cause = report.cause;
  // A caller who allows few iterations expects to reach the limit.
  const bool is_cut_short = report.status == SolveStatus::iteration_limit && report.iterations < 100;
  const bool is_unexplained = cause == FailureCause::none && !report.converged() && !is_cut_short;
  const bool is_singular = cause == FailureCause::singular || cause == FailureCause::rows_sum_to_zero;
  const auto because = [&](const std::string& reason) {
    return MethodChoice{next, "since " + reason,
                        next != Method::gmres && is_symmetric_once_eliminated(found)};
  };
  if (failed.method == Method::cg && next == Method::gmres) {
    if (cause == FailureCause::indefinite)
      return because(fmt::format("CG found the system not {} definite",
                                 found.diagonal_sign > 0 ? "positive" : "negative"));
    if (is_unexplained && !found.is_hermitian)
      return because("CG failed, and the matrix is not quite symmetric");
  } else if (failed.method == Method::cg) {
    if (is_singular) return because("CG found the matrix singular");
  } else if (is_unexplained || cause == FailureCause::unstable_preconditioner) {
    return because(next == Method::cg ? "GMRES failed, and the matrix is symmetric but for its unit rows"
                                      : "GMRES failed, and the matrix is symmetric");
  }
  return std::nullopt;
}

std::string advise(const Request& request, const Survey& found, Method method, const SolveReport& report) {
  const bool restarts = method == Method::gmres || method == Method::fgmres;
  const bool suits_minres = !found.first_far_from_hermitian && method != Method::minres;
  switch (report.cause) {
    case FailureCause::rows_sum_to_zero:
      return "--null-space constant";
    case FailureCause::singular:
      return "--null-space FILE, with a column for each null vector";
    case FailureCause::rounding:
      return fmt::format("--tolerance {:.0e}",
                         10 * std::max(report.relative_residual, report.scaled_residual / 1000));
    case FailureCause::row_scaling:
      return "--norm residual, if the rows with a small diagonal do not matter";
    case FailureCause::indefinite:
      return suits_minres ? "--method minres" : "--method gmres";
    case FailureCause::preconditioner_not_finite:
    case FailureCause::unstable_preconditioner:
      if (method == Method::relax) return "--method gmres";
      if (!request.smoother.is_wanted) return "--preconditioner gauss-seidel, or --preconditioner none";
      return restarts && request.solve.restart < 500 ? "--smoother none --restart 500" : "--smoother none";
    case FailureCause::none: {
      constexpr int many = 100;  // from about here on, a multigrid repays its set-up
      // Unless it is asked for, another method gets a symmetric matrix only after CG has failed on it.
      const bool has_failed_cg = !request.method && method != Method::cg && !found.first_far_from_hermitian;
      const bool suits_multigrid = request.smoother.is_wanted && report.iterations >= many &&
                                   found.diagonal_sign != 0 && !has_failed_cg;
      std::string multigrid = suits_multigrid ? "--preconditioner multigrid" : "";
      if (report.converged() || !restarts) return multigrid;
      return (suits_minres
                  ? "--method minres"
                  : fmt::format("--restart {}, or --method bicgstab", 10LL * request.solve.restart)) +
             (suits_multigrid ? ", or " + multigrid : "");
    }
    default:
      return "";
  }
}

}  // namespace ksparse::cli
