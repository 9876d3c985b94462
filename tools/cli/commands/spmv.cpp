#include "commands/job.hpp"
#include "commands/vectors.hpp"

#include <ksparse/io/files.hpp>

#include <fmt/core.h>

namespace ksparse::cli {

int spmv(Job& job) {
  const Request& request = job.request;
  const Operands operands = load_product(request, job.a);
  job.upload({operands.is_complex(), request.alpha.imag() != 0, request.beta.imag() != 0});
  if (!request.is_one_off) job.set_up_plan();
  const Outcome y =
      job.device->multiply(request.alpha, operands.given, request.beta, operands.result, request.mode);

  const std::string& mode = name_of(mode_names, request.mode);
  job.report.say(
      "product",
      fmt::format("mode {}, alpha {}, beta {}, {}", mode, scalar_text(request.alpha),
                  scalar_text(request.beta),
                  request.is_one_off ? "one-off" : name_of(backend_names, request.backend) + " plan"));
  job.report.say("y", glimpse(y.vectors));
  const std::vector<double> column_norms = norms(y.vectors);
  const double norm = norms({y.vectors.cols, 1, false, column_norms})[0];
  job.report.say("norm", fmt::format("{}", norm));
  job.report.set("mode", mode);
  job.report.set("norm", norm);
  job.report.set("column_norms", column_norms);
  job.report_times("spmv", y.seconds);
  if (request.output) write_host_array(*request.output, y.vectors);
  return 0;
}

}  // namespace ksparse::cli
