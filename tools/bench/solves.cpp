// Whole solves by CG. A peer's goes through ksparse::cg too, for the same stopping rule and vector kernels.

#include <algorithm>
#include <iostream>

#include "contest.hpp"

namespace bench {
namespace {

struct AsOperator {
  const Apply& product;
  void apply(const Space&, double, const Vector& x, double, const Vector& y) const { product(x, y); }
};

struct AsPreconditioner {
  const Apply& sweep;
  void apply(const Space&, const Vector& r, const Vector& z) const { sweep(r, z); }
};

/// Returns the iterations. A solve that rounding stops short of the tolerance counts, since that is the
/// matrix's doing.
template <class Operator, class Preconditioner>
int solve(const Problem& problem, const Operator& a, const Preconditioner& preconditioner) {
  Kokkos::deep_copy(Space(), problem.x, 0.0);
  const auto report = ksparse::cg(Space(), a, preconditioner, problem.b, problem.x);
  if (!report.converged() && report.status != ksparse::SolveStatus::stagnated)
    throw std::runtime_error(report.message);
  return report.iterations;
}

/// The product that needs the least time for `calls` calls, with or without its set-up.
const Entrant& cheapest(const std::vector<Entrant>& products, double calls, double set_up_weight) {
  const auto cost = [&](const Entrant& entrant) {
    return set_up_weight * entrant.set_up_ms + calls * entrant.apply_ms;
  };
  return *std::min_element(products.begin(), products.end(),
                           [&](const auto& a, const auto& b) { return cost(a) < cost(b); });
}

}  // namespace

/// A smoother is not tried if it could not win, with or without set-up, even on two thirds of the iterations.
const std::vector<Contest::Solver>& Contest::solvers() {
  if (solvers_) return *solvers_;
  solvers_.emplace();
  if (field_.product_settings(problem_).empty()) return *solvers_;
  std::vector<const Entrant*> smoothers;
  for (const Role role : {Role::smoother, Role::point, Role::cluster}) {
    for (const Entrant& entrant : field_.best(role)) smoothers.push_back(&entrant);
  }
  std::sort(smoothers.begin(), smoothers.end(), [](auto* a, auto* b) { return a->apply_ms < b->apply_ms; });
  const double product_ms = cheapest(field_.product_settings(problem_), 1, 0).apply_ms;
  for (const Entrant* entrant : smoothers) {
    const auto beats_it = [&](const Solver& tried) {
      const double scale = (entrant->apply_ms + product_ms) / (tried.smoother->apply_ms + product_ms);
      const double lead = tried.solve_ms * (scale * 2 / 3 - 1);
      return lead > 0 && lead + entrant->set_up_ms > tried.smoother->set_up_ms;
    };
    if (std::any_of(solvers_->begin(), solvers_->end(), beats_it)) continue;
    const Problem& own = *entrant->problem;
    const Apply product = cheapest(field_.product_settings(own), 1, 0).setting.set_up(own.a);
    try {
      int iterations = 0;
      const double time =
          time_once([&] { iterations = solve(own, AsOperator{product}, AsPreconditioner{entrant->apply}); });
      solvers_->push_back({entrant, iterations, time});
    } catch (const std::exception& error) {
      std::cerr << "ksparse-bench: CG with " << entrant->name << " is left out: " << error.what() << '\n';
    }
  }
  return *solvers_;
}

const Contest::Solver* Contest::fastest_solver(double set_up_weight) {
  const Solver* fastest = nullptr;
  const auto cost = [&](const Solver& solver) {
    return solver.solve_ms + set_up_weight * solver.smoother->set_up_ms;
  };
  for (const Solver& solver : solvers()) {
    if (fastest == nullptr || cost(solver) < cost(*fastest)) fastest = &solver;
  }
  return fastest;
}

void Contest::cg() {
  const Solver* solver = fastest_solver(0);
  if (solver == nullptr) return;
  const Problem& own = *solver->smoother->problem;
  const Entrant& product = cheapest(field_.product_settings(own), 1, 0);
  const Apply multiply = product.setting.set_up(own.a);
  const Rival rival{solver->smoother->name + " + " + product.name,
                    [&] { solve(own, AsOperator{multiply}, AsPreconditioner{solver->smoother->apply}); },
                    {{"peer_iterations", solver->iterations}}};
  const int iterations = solve(problem_, plan(), smoother());
  race(
      name_, "cg", [&] { solve(problem_, *plan_, *smoother_); }, {rival}, slow_rounds(),
      {{"iterations", iterations}}, report_);
}

void Contest::cg_with_set_up() {
  const Solver* solver = fastest_solver(1);
  if (solver == nullptr) return;
  const Problem& own = *solver->smoother->problem;
  const Entrant& product = cheapest(field_.product_settings(own), solver->iterations, 1);
  const Rival rival{solver->smoother->name + " + " + product.name, [&] {
                      solve(own, AsOperator{product.setting.set_up(own.a)},
                            AsPreconditioner{solver->smoother->setting.set_up(own.a)});
                    }};
  const auto ours = [&] {
    solve(problem_, ksparse::SpmvPlan(space_, problem_.a), ksparse::GaussSeidel(space_, problem_.a));
  };
  race(name_, "cg_with_setup", ours, {rival}, slow_rounds(), {}, report_);
}

void Contest::kinds() {
  using Kind = ksparse::SmootherKind;
  const auto sequential = make_smoother(Kind::sequential);
  const Rival rival{"our sequential sweep",
                    [&] { solve(problem_, plan(), sequential); },
                    {{"peer_iterations", solve(problem_, plan(), sequential)}}};
  for (const Kind kind : {Kind::point, Kind::cluster}) {
    const auto ours = make_smoother(kind, kind == Kind::cluster ? 32 : 0);
    race(
        name_, kind == Kind::cluster ? "cg_cluster32" : "cg_point", [&] { solve(problem_, plan(), ours); },
        {rival}, slow_rounds(), {{"iterations", solve(problem_, plan(), ours)}}, report_);
  }
}

}  // namespace bench
