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

/// A smoother is not tried if an iteration with it takes three times as long as one with the fastest.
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
    if (!solvers_->empty() &&
        entrant->apply_ms + product_ms > 3 * ((*solvers_)[0].smoother->apply_ms + product_ms))
      break;
    const Problem& own = *entrant->problem;
    const Apply product = cheapest(field_.product_settings(own), 1, 0).setting.set_up(own.a);
    try {
      solvers_->push_back({entrant, solve(own, AsOperator{product}, AsPreconditioner{entrant->apply})});
    } catch (const std::exception& error) {
      std::cerr << "ksparse-bench: CG with " << entrant->name << " is left out: " << error.what() << '\n';
    }
  }
  return *solvers_;
}

void Contest::cg() {
  std::vector<Rival> rivals;
  for (const Solver& solver : solvers()) {
    const Problem& own = *solver.smoother->problem;
    const Entrant& product = cheapest(field_.product_settings(own), 1, 0);
    rivals.push_back({solver.smoother->name + " + " + product.name,
                      [&, multiply = product.setting.set_up(own.a)] {
                        solve(own, AsOperator{multiply}, AsPreconditioner{solver.smoother->apply});
                      },
                      {{"peer_iterations", solver.iterations}}});
  }
  const int iterations = solve(problem_, plan(), smoother());
  race(
      name_, "cg", [&] { solve(problem_, *plan_, *smoother_); }, rivals, slow_rounds(),
      {{"iterations", iterations}}, report_);
}

void Contest::cg_with_set_up() {
  std::vector<Rival> rivals;
  for (const Solver& solver : solvers()) {
    const Problem& own = *solver.smoother->problem;
    const Entrant& product = cheapest(field_.product_settings(own), solver.iterations, 1);
    rivals.push_back({solver.smoother->name + " + " + product.name, [&] {
                        solve(own, AsOperator{product.setting.set_up(own.a)},
                              AsPreconditioner{solver.smoother->setting.set_up(own.a)});
                      }});
  }
  const auto ours = [&] {
    solve(problem_, ksparse::SpmvPlan(space_, problem_.a), ksparse::GaussSeidel(space_, problem_.a));
  };
  race(name_, "cg_with_setup", ours, rivals, slow_rounds(), {}, report_);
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
