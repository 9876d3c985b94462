#include "request.hpp"

#include <CLI/CLI.hpp>

namespace bench {

std::optional<Request> parse_request(int argc, char** argv, const std::vector<std::string>& kernels) {
  Request request;
  CLI::App app("Times ksparse beside the peers that were found when it was built.", "ksparse-bench");
  app.add_option("--matrix", request.matrices,
                 "A file with a square matrix, or gen:NAME:SIZE. Default: gen, for five of those");
  app.add_option("--kernel", request.kernels, "Default: spmv, point, cluster, sgs, cg, setup and time_step")
      ->check(CLI::IsMember(kernels));
  app.add_option("--peer", request.peers, "Default: all")
      ->check(CLI::IsMember({"kokkos-kernels", "cusparse", "mkl", "petsc", "plain", "none"}));
  app.add_option("--rounds", request.rounds, "Interleaved rounds; fewer for solves and set-up")
      ->check(CLI::Range(1, 1000))
      ->capture_default_str();
  app.add_flag("--json", request.json, "Print one JSON object");
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help) {
    app.exit(help);
    return std::nullopt;
  }
  return request;
}

}  // namespace bench
