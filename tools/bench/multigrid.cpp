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

void require_solved(const HostSystem& system, const std::vector<double>& x) {
  const ksparse::HostMatrix& a = system.a;
  double residual = 0;
  double rhs = 0;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    double rest = system.b[row];
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) rest -= a.values[k] * x[a.columns[k]];
    residual += rest * rest;
    rhs += system.b[row] * system.b[row];
  }
  if (!(std::sqrt(residual / rhs) < 2e-8)) throw std::runtime_error("its residual misses the tolerance");
}

/// The peer's fastest setting that solves the system.
std::optional<Rival> fastest_setting(const Peer& peer, const HostSystem& system, std::vector<double>& x) {
  std::optional<Rival> fastest;
  double least = INFINITY;
  for (const Setting& setting : peer.settings) {
    const std::string name = peer.name + ", " + setting.name;
    try {
      const WholeSolve solve = setting.prepare_solve(system);
      int iterations = 0;
      const double time = time_once([&] { iterations = solve(x); });
      require_solved(system, x);
      if (time < least) fastest = {name, [solve, &x] { solve(x); }, {{"peer_iterations", iterations}}};
      least = std::min(least, time);
    } catch (const std::exception& error) {
      std::cerr << "ksparse-bench: " << name << " is left out: " << error.what() << '\n';
    }
  }
  return fastest;
}

}  // namespace

void Contest::multigrid() {
  if (!problem_.is_symmetric) return;
  using Multigrid = ksparse::Multigrid<Matrix>;
  const HostSystem system{problem_.host, coordinates_beside(name_),
                          ksparse::to_host_array(problem_.b).values};
  ksparse::MultigridOptions options;
  if (system.coordinates.rows > 0)
    options.coordinates = ksparse::to_vectors<Kokkos::View<double**, Device>>(system.coordinates);
  const auto solve = [&](const ksparse::SpmvPlan<Matrix>& a, const Multigrid& preconditioner) {
    Kokkos::deep_copy(space_, problem_.x, 0.0);
    return ksparse::cg(space_, a, preconditioner, problem_.b, problem_.x).iterations;
  };
  Multigrid ours(space_, problem_.a, options);
  const double csr_bytes = 12.0 * problem_.a.nnz() + 4.0 * (problem_.a.numRows() + 1);
  const Details details{{"iterations", solve(plan(), ours)},
                        {"operator_complexity", ours.summary().operator_complexity()},
                        {"bytes_over_csr", static_cast<double>(ours.bytes()) / csr_bytes}};
  require_solved(system, ksparse::to_host_array(problem_.x).values);

  std::vector<double> x(system.b.size());
  std::vector<Rival> rivals;
  for (const Peer& peer : field_.peers()) {
    if (peer.role != Role::multigrid) continue;
    if (const auto rival = fastest_setting(peer, system, x)) rivals.push_back(*rival);
  }
  const auto whole = [&] {
    solve(ksparse::SpmvPlan(space_, problem_.a), Multigrid(space_, problem_.a, options));
  };
  race(name_, "multigrid", whole, rivals, slow_rounds(), details, report_);

  const Rival set_up{"our set-up", [&] { const Multigrid made(space_, problem_.a, options); }};
  race(
      name_, "mg_update", [&] { ours.update_values(space_, problem_.a); }, {set_up}, slow_rounds(), {},
      report_);

  // The degree of Chebyshev that solves fastest.
  ksparse::MultigridOptions polynomial = options;
  polynomial.smoother = ksparse::MultigridSmoother::chebyshev;
  Rival best;
  double least = INFINITY;
  for (int& degree = polynomial.chebyshev_degree = 1; degree <= 3; ++degree) {
    const auto other = std::make_shared<Multigrid>(space_, problem_.a, polynomial);
    const Rival rival{"ours with Chebyshev of degree " + std::to_string(degree),
                      [&, other] { solve(plan(), *other); },
                      {{"peer_iterations", solve(plan(), *other)}}};
    const double time = time_once(rival.run);
    if (time < least) best = rival;
    least = std::min(least, time);
  }
  race(name_, "mg_solve", [&] { solve(plan(), ours); }, {best}, slow_rounds(), details, report_);
}

}  // namespace bench
