#include <algorithm>
#include <iostream>

#include "contest.hpp"
#include "request.hpp"

namespace bench {
namespace {

const std::map<std::string, void (Contest::*)()> contests{{"spmv", &Contest::spmv},
                                                          {"point", &Contest::point},
                                                          {"cluster", &Contest::cluster},
                                                          {"sgs", &Contest::sgs},
                                                          {"cg", &Contest::cg},
                                                          {"setup", &Contest::set_up},
                                                          {"cg_with_setup", &Contest::cg_with_set_up},
                                                          {"time_step", &Contest::time_step},
                                                          {"multigrid", &Contest::multigrid},
                                                          {"update", &Contest::update},
                                                          {"one_off", &Contest::one_off},
                                                          {"many", &Contest::many_vectors},
                                                          {"kinds", &Contest::kinds}};

std::vector<std::string> standard_matrices() {
  if (ksparse::detail::is_gpu<Space> || Space().concurrency() >= 16) {
    return {"gen:stencil27:160", "gen:stencil7:256", "gen:elastic:80", "gen:mesh:4000000",
            "gen:powerlaw:2000000"};
  }
  return {"gen:stencil27:96", "gen:stencil7:160", "gen:elastic:48", "gen:mesh:1000000",
          "gen:powerlaw:1000000"};
}

std::vector<Peer> chosen_peers(const std::vector<std::string>& libraries) {
  std::vector<Peer> peers;
  for (const auto list : {kokkos_kernels_products, kokkos_kernels_smoothers, cusparse_peers, mkl_peers,
                          plain_peers, petsc_peers}) {
    for (const Peer& peer : list()) {
      if (libraries.empty() || std::count(libraries.begin(), libraries.end(), peer.library) > 0)
        peers.push_back(peer);
    }
  }
  for (const std::string& library : libraries) {
    if (library != "none" &&
        std::none_of(peers.begin(), peers.end(), [&](const Peer& peer) { return peer.library == library; })) {
      throw std::runtime_error("--peer " + library + ": this build does not have it");
    }
  }
  return peers;
}

void run(Request request) {
  auto& matrices = request.matrices;
  if (matrices.empty()) matrices = {"gen"};
  if (const auto all = std::find(matrices.begin(), matrices.end(), "gen"); all != matrices.end()) {
    const auto standard = standard_matrices();
    matrices.insert(matrices.erase(all), standard.begin(), standard.end());
  }
  auto& kernels = request.kernels;
  if (kernels.empty()) kernels = {"spmv", "point", "cluster", "sgs", "cg", "setup", "time_step"};
  const auto take = [&](const char* kernel) {
    const auto rest = std::remove(kernels.begin(), kernels.end(), kernel);
    const bool is_asked = rest != kernels.end();
    kernels.erase(rest, kernels.end());
    return is_asked;
  };
  const bool with_shapes = take("shapes");
  const bool with_levels = take("levels");
  if (kernels.empty()) request.matrices.clear();

  const std::vector<Peer> peers = chosen_peers(request.peers);
  std::vector<Result> results;
  const Report report = [&](const Result& result) {
    request.json ? results.push_back(result) : print_row(result);
  };
  if (!request.json) print_heading();
  for (const std::string& matrix : request.matrices) {
    Contest contest(matrix, load_matrix(matrix), peers, request.rounds, report);
    for (const std::string& kernel : kernels) (contest.*contests.at(kernel))();
  }
  if (with_shapes) race_shapes(request.rounds, report);
  if (with_levels) race_levels(peers, request.rounds, report);
  if (request.json) print_json(results);
}

}  // namespace
}  // namespace bench

int main(int argc, char** argv) {
  try {
    const Kokkos::ScopeGuard kokkos(argc, argv);
    std::vector<std::string> kernels{"shapes", "levels"};
    for (const auto& contest : bench::contests) kernels.push_back(contest.first);
    if (const auto request = bench::parse_request(argc, argv, kernels)) bench::run(*request);
    return 0;
  } catch (const std::exception& error) {
    std::cerr << "ksparse-bench: " << error.what() << '\n';
    return 2;
  }
}
