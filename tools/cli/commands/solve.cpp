#include "commands/job.hpp"
#include "commands/method.hpp"
#include "commands/vectors.hpp"
#include "fail.hpp"
#include "input/diagonals.hpp"
#include "input/entries.hpp"
#include "output/destinations.hpp"
#include "output/plots.hpp"

#include <ksparse/io/files.hpp>

#include <cmath>
#include <filesystem>

namespace ksparse::cli {
namespace {

void require_finite(const std::string& name, const HostArray& array) {
  for (std::int64_t k = 0; k < array.rows * array.cols; ++k) {
    const std::complex<double> value = element(array, k);
    if (std::isfinite(value.real()) && std::isfinite(value.imag())) continue;
    fail("{}: a solve needs finite values, but row {}, column {} is {}", name, k % array.rows + 1,
         k / array.rows + 1, scalar_text(value));
  }
}

/// `guess`, with x_i = b_i / a_ii in the unit rows. CG and MINRES then see a symmetric matrix.
HostArray with_unit_rows_solved(const HostMatrix& a, const Survey& found, const HostArray& b,
                                const HostArray& guess) {
  HostArray x{guess.rows, guess.cols, a.is_complex || b.is_complex || guess.is_complex, {}};
  for (std::int64_t k = 0; k < x.rows * x.cols; ++k) {
    const std::int64_t row = k % x.rows;
    const Complex value = found.is_unit_row[row] ? element(b, k) / entry_of(a, row, row) : element(guess, k);
    x.values.push_back(value.real());
    if (x.is_complex) x.values.push_back(value.imag());
  }
  return x;
}

Outcome run(Job& job, const Operands& system, SolveInput& input) {
  const Stopwatch watch;
  input.options.on_iteration = [&job, watch, method = input.method](int iteration, double residual) {
    if (iteration > 1 && !job.status.is_due()) return;
    job.status.show(fmt::format("{}: iteration {}, residual {:.2e}, {:.1f} s", name_of(method_names, method),
                                iteration, residual, watch.seconds()));
  };
  return job.device->solve(system, input);
}

Outcome run(Job& job, const Survey& found, const Operands& system, const MethodChoice& choice,
            SolveInput input) {
  input.method = choice.method;
  if (!choice.solves_unit_rows_first) return run(job, system, input);
  Outcome x =
      run(job, {system.given, with_unit_rows_solved(job.a, found, system.given, system.result)}, input);
  if (x.report.converged()) return x;
  // That start may have a larger residual than the guess. If the solve has not made up for it, it starts
  // again.
  SolveInput measuring = input;
  measuring.options.max_iterations = 0;
  const std::vector<double> before = run(job, system, measuring).report.column_residuals;
  if (std::equal(before.begin(), before.end(), x.report.column_residuals.begin(), std::greater_equal<>()))
    return x;
  return run(job, system, input);
}

double distance_from_ones(const HostArray& x) {
  std::vector<double> errors(x.rows * x.cols);
  for (std::int64_t k = 0; k < x.rows * x.cols; ++k) errors[k] = std::abs(element(x, k) - 1.0);
  return worst_of(errors);
}

void report_solve(Job& job, const Survey& found, const MethodChoice& choice, const Outcome& x) {
  const Request& request = job.request;
  Report& report = job.report;
  if (!request.rhs && job.own_rhs) report.say("b", "from the matrix's file");
  report.say("method", name_of(method_names, choice.method) + ", " + choice.reason);
  report.say("result", x.report.message);
  const std::string advice = advise(request, found, choice.method, x.report);
  if (!advice.empty()) report.say("try", advice);
  report.say("x", glimpse(x.vectors));
  report.set("method", name_of(method_names, choice.method));
  report.set("method_reason", choice.reason);
  report.set("converged", x.report.converged());
  report.set("status", to_string(x.report.status));
  report.set("message", x.report.message);
  report.set("iterations", x.report.iterations);
  report.set("relative_residual", x.report.relative_residual);
  report.set("column_residuals", x.report.column_residuals);
  report.set("tolerance", request.solve.tolerance);
  report.set("absolute_tolerance", request.solve.absolute_tolerance);
  report.set("norm", name_of(norm_names, request.solve.norm));
  report.set("scaled_residual", x.report.scaled_residual);
  if (request.solve.norm == ResidualNorm::preconditioned)
    report.set("preconditioned_residual", x.report.preconditioned_residual);
  const bool has_null_space = request.null_space || request.solve.null_space.constant;
  if (has_null_space) report.set("null_space_residual", x.report.null_space_residual);
  std::vector<std::string> statuses;
  statuses.reserve(x.report.column_statuses.size());
  for (const SolveStatus status : x.report.column_statuses) statuses.emplace_back(to_string(status));
  report.set("column_statuses", statuses);
  report.set("cause", to_string(x.report.cause));
  report.set("advice", advice);
  if (!request.rhs && !job.own_rhs && !has_null_space) {
    const double error = distance_from_ones(x.vectors);
    report.say("error", fmt::format("at most {:.2e} from the ones that made b", error));
    report.set("max_error", error);
  }
  job.report_times("solve", x.seconds);
}

/// What a solve that failed has found replaces no file.
void write_answer(Job& job, const std::string& path, const HostArray& answer, const SolveReport& report) {
  if (report.converged() || !std::filesystem::is_regular_file(path) || std::filesystem::is_empty(path)) {
    write_host_array(path, answer);
  } else {
    job.warn(path + ": left as it was, since the solve did not converge");
  }
}

}  // namespace

int solve(Job& job) {
  const Request& request = job.request;
  const HostMatrix& a = job.a;
  if (a.rows != a.cols)
    fail("{}: a solve needs a square matrix, but this is {} x {}", request.matrix, a.rows, a.cols);
  const Survey found = survey(a);
  if (const auto at = found.first_not_finite) {
    fail("{}: a solve needs finite values, but row {}, column {} is not", request.matrix, at->row,
         at->column);
  }
  if (found.rows_sum_to_zero && !request.rhs && !job.own_rhs) {
    fail(
        "{}: every row sums to zero, so the matrix is singular and the default b, A times ones, is zero; "
        "give "
        "--rhs, and --null-space constant",
        request.matrix);
  }
  MethodChoice choice = choose_method(request, a, found);
  auto smoother = load_smoother(request, a);
  if (choice.method == Method::minres && found.diagonal_sign == 0 && smoother && !smoother->diagonal)
    smoother->diagonal = definite_diagonal(a);
  const MultigridInput multigrid = load_multigrid(request, a);
  const Operands system = load_system(request, a, job.own_rhs);
  const SolveInput input{choice.method, request.solve, diagonal_for_norm(a, request.solve.norm),
                         load_null_space(request, a)};
  require_finite(request.rhs.value_or(job.own_rhs ? request.matrix + ", right-hand side" : "A times ones"),
                 system.given);
  if (request.x) require_finite(*request.x, system.result);
  job.upload({system.is_complex(), smoother && smoother->is_complex(), multigrid.is_complex(),
              input.null_space && input.null_space->is_complex});
  job.set_up_plan();
  job.report.set("preconditioner", name_of(preconditioner_names, request.preconditioner));
  if (request.preconditioner == Preconditioner::multigrid) {
    job.set_up_multigrid(multigrid);
  } else if (request.preconditioner == Preconditioner::chebyshev) {
    job.set_up_chebyshev();
  } else {
    job.set_up_smoother(smoother);
  }

  Outcome x = run(job, found, system, choice, input);
  MethodChoice last = choice;
  SolveReport last_report = x.report;
  for (const Method method : fallbacks(request, found, choice.method)) {
    const auto next = fall_back(found, last, last_report, method);
    if (!next) continue;
    Outcome other = run(job, found, system, last = *next, input);
    last_report = other.report;
    x.seconds = other.seconds += x.seconds;
    if (!other.report.converged() && other.report.relative_residual > x.report.relative_residual) continue;
    choice = last;
    x = std::move(other);
  }
  report_solve(job, found, choice, x);

  job.write_ordering();
  if (request.plot) {
    const std::string outcome =
        fmt::format("{}: {} after {}", name_of(method_names, choice.method), to_string(x.report.status),
                    counted(x.report.iterations, "iteration"));
    write_text(*request.plot, residual_plot(title_of(request), outcome, x.report, request.solve.tolerance));
  }
  if (request.residual)
    write_answer(job, *request.residual, job.device->residual(system.given, x.vectors), x.report);
  if (request.output) write_answer(job, *request.output, x.vectors, x.report);
  return x.report.converged() ? 0 : 1;
}

}  // namespace ksparse::cli
