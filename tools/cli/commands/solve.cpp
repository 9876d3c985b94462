#include "commands/job.hpp"
#include "commands/vectors.hpp"
#include "fail.hpp"
#include "input/survey.hpp"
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

struct Choice {
  Method method;
  std::string reason;
};

Choice choose_method(const Job& job, const Survey& found) {
  const std::string symmetric = self_adjoint(job.a);
  if (const auto at = found.first_far_from_hermitian; at && job.request.method == Method::cg) {
    fail(
        "{0}: the matrix is not {1}, as CG needs: compare entries ({2}, {3}) and ({3}, {2}); try GMRES, with "
        "--method gmres",
        job.request.matrix, symmetric, at->row, at->column);
  }
  if (job.request.method) return {*job.request.method, "as asked"};
  if (!found.is_hermitian) return {Method::gmres, "since the matrix is not " + symmetric};
  if (found.positive_diagonal < job.a.rows) return {Method::gmres, "since the diagonal is not all positive"};
  return {Method::cg, "since the matrix is " + symmetric + " with a positive diagonal"};
}

Outcome run(Job& job, const Operands& system, Method method) {
  SolveOptions options = job.request.solve;
  const Stopwatch watch;
  options.on_iteration = [&](int iteration, double residual) {
    if (iteration > 1 && !job.status.is_due()) return;
    job.status.show(fmt::format("{}: iteration {}, residual {:.2e}, {:.1f} s", name_of(method_names, method),
                                iteration, residual, watch.seconds()));
  };
  return job.device->solve(system, method, options);
}

double distance_from_ones(const HostArray& x) {
  std::vector<double> errors(x.rows * x.cols);
  for (std::int64_t k = 0; k < x.rows * x.cols; ++k) errors[k] = std::abs(element(x, k) - 1.0);
  return worst_of(errors);
}

void report_solve(Job& job, const Choice& choice, const Outcome& x) {
  Report& report = job.report;
  report.say("method", name_of(method_names, choice.method) + ", " + choice.reason);
  report.say("result", x.report.message);
  report.say("x", glimpse(x.vectors));
  report.set("method", name_of(method_names, choice.method));
  report.set("method_reason", choice.reason);
  report.set("converged", x.report.converged());
  report.set("status", to_string(x.report.status));
  report.set("message", x.report.message);
  report.set("iterations", x.report.iterations);
  report.set("relative_residual", x.report.relative_residual);
  report.set("column_residuals", x.report.column_residuals);
  report.set("tolerance", job.request.solve.tolerance);
  if (!job.request.rhs) {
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
  Choice choice = choose_method(job, found);
  const auto input = load_smoother(request, a);
  const Operands system = load_system(request, a);
  require_finite(request.rhs.value_or("A times ones"), system.given);
  if (request.x) require_finite(*request.x, system.result);
  job.upload({system.is_complex(), input && input->is_complex()});
  job.set_up_plan();
  job.set_up_smoother(input);

  Outcome x = run(job, system, choice.method);
  if (!request.method && choice.method == Method::cg && x.report.status == SolveStatus::breakdown) {
    choice = {Method::gmres, "since CG found the system not positive definite"};
    const double lost_seconds = x.seconds;
    x = run(job, system, choice.method);
    x.seconds += lost_seconds;
  }
  report_solve(job, choice, x);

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
