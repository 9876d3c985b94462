#include "commands/job.hpp"
#include "commands/vectors.hpp"

#include <ksparse/io/files.hpp>

#include <fmt/core.h>

namespace ksparse::cli {
namespace {

/// |r| / |b| for each right-hand side, or |r| where b is zero.
std::vector<double> relative_norms(const HostArray& residual, const HostArray& b) {
  std::vector<double> ratios = norms(residual);
  const std::vector<double> sizes = norms(b);
  for (std::size_t j = 0; j < ratios.size(); ++j) ratios[j] /= sizes[j] == 0 ? 1 : sizes[j];
  return ratios;
}

}  // namespace

int smooth(Job& job) {
  const Request& request = job.request;
  const auto input = load_smoother(request, job.a);
  const Operands system = load_system(request, job.a, job.own_rhs);
  job.upload({system.is_complex(), input && input->is_complex()});
  job.set_up_smoother(input);
  job.status.show("sweeping");
  const Outcome x = job.device->smooth(system, request.sweep);

  const HostArray& b = system.given;
  const HostArray residual = job.device->residual(b, x.vectors);
  const double before = worst_of(relative_norms(job.device->residual(b, system.result), b));
  const std::vector<double> after = relative_norms(residual, b);
  const std::string& direction = name_of(direction_names, request.sweep.direction);
  job.report.say("sweeps",
                 fmt::format("{} {}, from {}", request.sweep.sweeps, direction, request.x.value_or("zero")));
  job.report.say("residual", fmt::format("from {:.2e} to {:.2e}, relative to b", before, worst_of(after)));
  job.report.say("x", glimpse(x.vectors));
  job.report.set("sweep", direction);
  job.report.set("sweeps", request.sweep.sweeps);
  job.report.set("initial_relative_residual", before);
  job.report.set("relative_residual", worst_of(after));
  job.report.set("column_residuals", after);
  job.report_times("smooth", x.seconds);

  job.write_ordering();
  if (request.residual) write_host_array(*request.residual, residual);
  if (request.output) write_host_array(*request.output, x.vectors);
  return 0;
}

}  // namespace ksparse::cli
