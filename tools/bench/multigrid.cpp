// Multigrid: set-up and CG together against the peers', and its parts against each other.

#include <cmath>
#include <filesystem>
#include <iostream>

#include "contest.hpp"

namespace bench {
namespace {

/// NAME_coordinates.mtx beside NAME.mtx, if there is one.
ksparse::HostArray coordinates_beside(const std::filesystem::path& matrix) {
  const auto path = matrix.parent_path() / (matrix.stem().string() + "_coordinates.mtx");
  return std::filesystem::exists(path) ? ksparse::read_host_array(path) : ksparse::HostArray();
}

/// The peer's fastest setting that solves the system.
std::optional<Rival> fastest_setting(const Peer& peer, const Problem& problem, const HostSystem& system,
                                     std::vector<double>& x) {
  std::optional<Rival> fastest;
  double least = INFINITY;
  for (const Setting& setting : peer.settings) {
    const std::string name = peer.name + ", " + setting.name;
    try {
      const WholeSolve solve = setting.prepare_solve(system);
      int iterations = 0;
      const double time = time_once([&] { iterations = solve(x); });
      problem.check_solution(x);
      if (time < least) fastest = {name, [solve, &x] { solve(x); }, {{"peer_iterations", iterations}}};
      least = std::min(least, time);
    } catch (const std::exception& error) {
      std::cerr << "ksparse-bench: " << name << " is left out: " << error.what() << '\n';
    }
  }
  return fastest;
}

/// Returns the iterations.
template <class Scalar>
int solve_by_cycles(const System<Scalar>& own, const typename System<Scalar>::Plan& plan,
                    const ksparse::Multigrid<Crs<Scalar>>& multigrid) {
  Kokkos::deep_copy(Space(), own.x, 0.0);
  return ksparse::cg(Space(), plan, multigrid, own.b, own.x).iterations;
}

/// Our solve with Chebyshev as the smoother, at its fastest degree.
template <class Scalar>
Rival fastest_chebyshev(const System<Scalar>& own, const typename System<Scalar>::Plan& plan,
                        ksparse::MultigridOptions options) {
  options.smoother = ksparse::MultigridSmoother::chebyshev;
  Rival best;
  double least = INFINITY;
  for (int& degree = options.chebyshev_degree = 1; degree <= 3; ++degree) {
    const auto other = std::make_shared<ksparse::Multigrid<Crs<Scalar>>>(Space(), own.a, options);
    const auto run = [&own, &plan, other] { return solve_by_cycles(own, plan, *other); };
    const Rival rival{
        "ours with Chebyshev of degree " + std::to_string(degree), run, {{"peer_iterations", run()}}};
    const double time = time_once(rival.run);
    if (time < least) best = rival;
    least = std::min(least, time);
  }
  return best;
}

}  // namespace

void Contest::multigrid() {
  if (!problem_.is_hermitian) return;
  const HostSystem system{problem_.host, coordinates_beside(name_),
                          ksparse::to_host_array(problem_.b).values};
  std::vector<double> x(system.b.size());
  std::vector<Rival> rivals;
  for (const Peer& peer : field_.peers()) {
    if (peer.role != Role::multigrid) continue;
    if (const auto rival = fastest_setting(peer, problem_, system, x)) rivals.push_back(*rival);
  }
  ksparse::MultigridOptions options;
  if (system.coordinates.rows > 0)
    options.coordinates = ksparse::to_vectors<Kokkos::View<double**, Device>>(system.coordinates);

  problem_.visit([&](const auto& own) {
    const auto plan = problem_.make_plan(own);
    ksparse::Multigrid ours(space_, own.a, options);
    const Details details{{"iterations", solve_by_cycles(own, plan, ours)},
                          {"operator_complexity", ours.summary().operator_complexity()},
                          {"bytes_over_csr", static_cast<double>(ours.bytes()) / problem_.csr_bytes()}};
    problem_.check_solution(ksparse::to_host_array(problem_.x).values);
    const auto whole = [&] {
      solve_by_cycles(own, ksparse::SpmvPlan(space_, own.a), ksparse::Multigrid(space_, own.a, options));
    };
    race(name_, "multigrid", whole, rivals, slow_rounds(), details, report_);

    const Rival set_up{"our set-up", [&] { const ksparse::Multigrid made(space_, own.a, options); }};
    race(
        name_, "mg_update", [&] { ours.update_values(space_, own.a); }, {set_up}, slow_rounds(), {}, report_);
    race(
        name_, "mg_solve", [&] { solve_by_cycles(own, plan, ours); }, {fastest_chebyshev(own, plan, options)},
        slow_rounds(), details, report_);
  });
}

}  // namespace bench
