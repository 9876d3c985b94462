// Whole solves: by CG if the matrix is symmetric, and else by GMRES. A peer's goes through ksparse's method
// too, for the same stopping rule and vector kernels.

#include <algorithm>
#include <array>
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

/// The same for a sweep that also multiplies its result z by A, so that A p follows as A z + beta A p.
int solve_fused(const Problem& problem, const Apply& sweep) {
  const ksparse::SolveOptions options;
  const Space space;
  ksparse::detail::Algebra<double, Device> algebra(space, problem.a.numRows(), options);
  std::array<Vector, 5> work;
  for (Vector& vector : work) vector = make_vector(problem.a.numRows());
  const auto& [r, z, product, p, q] = work;
  const auto dot = [&](const Vector& left, const Vector& right) {
    algebra.dot(left.data(), right.data());
    return algebra.collect()[0].real();
  };
  algebra.scale(0, problem.x.data());
  algebra.copy(problem.b.data(), r.data());
  const double goal = options.tolerance * options.tolerance * dot(r, r);
  double rho = 1;
  for (int iterations = 1; iterations <= options.max_iterations; ++iterations) {
    sweep.with_product(r, z, product);
    const double before = std::exchange(rho, dot(r, z));
    algebra.add(1, z.data(), rho / before, p.data());
    algebra.add(1, product.data(), rho / before, q.data());
    algebra.step(rho / dot(p, q), p.data(), q.data(), problem.x.data(), r.data(), {});
    if (algebra.collect()[0].real() <= goal) return iterations;
  }
  throw std::runtime_error("it did not converge");
}

/// Returns the iterations of a time step's GMRES.
template <class Operator, class Preconditioner>
int step(const Problem& problem, const Operator& a, const Preconditioner& preconditioner) {
  ksparse::SolveOptions options;
  options.tolerance = 1e-5;
  Kokkos::deep_copy(Space(), problem.x, 0.0);
  const auto report = ksparse::gmres(Space(), a, preconditioner, problem.b, problem.x, options);
  if (!report.converged()) throw std::runtime_error(report.message);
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
  if (!problem_.is_symmetric || field_.product_settings(problem_).empty()) return *solvers_;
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
      solvers_->push_back({entrant, iterations, time, false});
      if (!entrant->apply.with_product) continue;
      const double fused = time_once([&] { iterations = solve_fused(own, entrant->apply); });
      solvers_->push_back({entrant, iterations, fused, true});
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
  const Apply& sweep = solver->smoother->apply;
  const Rival rival{solver->smoother->name + " + " + (solver->is_fused ? "its own product" : product.name),
                    [&] {
                      solver->is_fused ? solve_fused(own, sweep)
                                       : solve(own, AsOperator{multiply}, AsPreconditioner{sweep});
                    },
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
  const Rival rival{
      solver->smoother->name + " + " + (solver->is_fused ? "its own product" : product.name), [&] {
        const Apply sweep = solver->smoother->setting.set_up(own.a);
        solver->is_fused ? solve_fused(own, sweep)
                         : solve(own, AsOperator{product.setting.set_up(own.a)}, AsPreconditioner{sweep});
      }};
  const auto ours = [&] {
    solve(problem_, ksparse::SpmvPlan(space_, problem_.a), ksparse::GaussSeidel(space_, problem_.a));
  };
  race(name_, "cg_with_setup", ours, {rival}, slow_rounds(), {}, report_);
}

/// New values, and GMRES. The peer's product takes its new values at no cost.
void Contest::time_step() {
  if (problem_.is_symmetric || field_.product_settings(problem_).empty()) return;
  const Entrant& product = cheapest(field_.product_settings(problem_), 1, 0);
  const Apply multiply = product.setting.set_up(problem_.a);
  std::vector<Rival> rivals;
  for (const Role role : {Role::smoother, Role::point, Role::cluster}) {
    for (const Entrant& entrant : field_.best(role)) {
      if (!entrant.apply.update_values) continue;
      const auto run = [&] {
        entrant.apply.update_values();
        return step(problem_, AsOperator{multiply}, AsPreconditioner{entrant.apply});
      };
      try {
        rivals.push_back({entrant.name + " + " + product.name, run, {{"peer_iterations", run()}}});
      } catch (const std::exception& error) {
        std::cerr << "ksparse-bench: GMRES with " << entrant.name << " is left out: " << error.what() << '\n';
      }
    }
  }
  const int iterations = step(problem_, plan(), smoother());
  const auto ours = [&] {
    plan_->update_values(space_, problem_.a);
    smoother_->update_values(space_, problem_.a);
    step(problem_, *plan_, *smoother_);
  };
  race(name_, "time_step", ours, rivals, slow_rounds(), {{"iterations", iterations}}, report_);
}

void Contest::kinds() {
  if (!problem_.is_symmetric) return;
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
