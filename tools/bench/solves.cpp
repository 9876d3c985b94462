// Whole solves: by CG if the matrix is Hermitian, and else by GMRES. A peer's goes through ksparse's method
// too, for the same stopping rule and vector kernels.

#include <algorithm>
#include <array>
#include <iostream>

#include "contest.hpp"

namespace bench {
namespace {

struct AsOperator {
  const Apply& product;
  template <class Factor, class Scalar>
  void apply(const Space&, Factor, const Scalars<Scalar>& x, Factor, const Scalars<Scalar>& y) const {
    product(view_as<double>(x), view_as<double>(y));
  }
};

struct AsPreconditioner {
  const Apply& sweep;
  template <class Scalar>
  void apply(const Space&, const Scalars<Scalar>& r, const Scalars<Scalar>& z) const {
    sweep(view_as<double>(r), view_as<double>(z));
  }
};

/// Returns the iterations. A solve that rounding stops short of the tolerance counts, since that is the
/// matrix's doing.
template <class Scalar, class Operator, class Preconditioner>
int solve(const System<Scalar>& problem, const Operator& a, const Preconditioner& preconditioner) {
  Kokkos::deep_copy(Space(), problem.x, 0.0);
  const auto report = ksparse::cg(Space(), a, preconditioner, problem.b, problem.x);
  if (!report.converged() && report.status != ksparse::SolveStatus::stagnated)
    throw std::runtime_error(report.message);
  return report.iterations;
}

int solve(const Problem& problem, const Apply& product, const Apply& sweep) {
  return problem.visit(
      [&](const auto& own) { return solve(own, AsOperator{product}, AsPreconditioner{sweep}); });
}

/// The same for a sweep that also multiplies its result z by A, so that A p follows as A z + beta A p.
/// CG's factors are real, so it can treat a complex vector as its parts.
int solve_fused(const Problem& problem, const Apply& sweep) {
  const ksparse::SolveOptions options;
  const Space space;
  const auto size = static_cast<std::int64_t>(problem.b.size());
  ksparse::detail::Algebra<double, Device> algebra(space, size, options);
  std::array<Vector, 5> work;
  for (Vector& vector : work) vector = make_vector(size);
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
template <class Scalar, class Operator, class Preconditioner>
int step(const System<Scalar>& problem, const Operator& a, const Preconditioner& preconditioner) {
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
  if (!problem_.is_hermitian || field_.product_settings(problem_).empty()) return *solvers_;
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
      const double time = time_once([&] { iterations = solve(own, product, entrant->apply); });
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
                    [&] { solver->is_fused ? solve_fused(own, sweep) : solve(own, multiply, sweep); },
                    {{"peer_iterations", solver->iterations}}};
  problem_.visit([&](const auto& system) {
    const auto plan = problem_.make_plan(system);
    const auto smoother = problem_.make_smoother(system);
    const auto ours = [&] { return solve(system, plan, smoother); };
    race(name_, "cg", ours, {rival}, slow_rounds(), {{"iterations", ours()}}, report_);
  });
}

void Contest::cg_with_set_up() {
  const Solver* solver = fastest_solver(1);
  if (solver == nullptr) return;
  const Problem& own = *solver->smoother->problem;
  const Entrant& product = cheapest(field_.product_settings(own), solver->iterations, 1);
  const Rival rival{
      solver->smoother->name + " + " + (solver->is_fused ? "its own product" : product.name), [&] {
        const Apply sweep = solver->smoother->setting.set_up(own.a);
        solver->is_fused ? solve_fused(own, sweep) : solve(own, product.setting.set_up(own.a), sweep);
      }};
  const auto ours = [&](const auto& system) {
    solve(system, ksparse::SpmvPlan(space_, system.a), ksparse::GaussSeidel(space_, system.a));
  };
  race(name_, "cg_with_setup", [&] { problem_.visit(ours); }, {rival}, slow_rounds(), {}, report_);
}

/// New values, and GMRES. The peer's product takes its new values at no cost.
void Contest::time_step() {
  if (problem_.is_hermitian || field_.product_settings(problem_).empty()) return;
  const Entrant& product = cheapest(field_.product_settings(problem_), 1, 0);
  const Apply multiply = product.setting.set_up(problem_.a);
  std::vector<Rival> rivals;
  for (const Role role : {Role::smoother, Role::point, Role::cluster}) {
    for (const Entrant& entrant : field_.best(role)) {
      if (!entrant.apply.update_values) continue;
      const auto run = [&] {
        entrant.apply.update_values();
        return problem_.visit([&](const auto& own) {
          return step(own, AsOperator{multiply}, AsPreconditioner{entrant.apply});
        });
      };
      try {
        rivals.push_back({entrant.name + " + " + product.name, run, {{"peer_iterations", run()}}});
      } catch (const std::exception& error) {
        std::cerr << "ksparse-bench: GMRES with " << entrant.name << " is left out: " << error.what() << '\n';
      }
    }
  }
  problem_.visit([&](const auto& own) {
    auto plan = problem_.make_plan(own);
    auto smoother = problem_.make_smoother(own);
    const auto ours = [&] {
      plan.update_values(space_, own.a);
      smoother.update_values(space_, own.a);
      return step(own, plan, smoother);
    };
    race(name_, "time_step", ours, rivals, slow_rounds(), {{"iterations", ours()}}, report_);
  });
}

void Contest::kinds() {
  if (!problem_.is_hermitian) return;
  using Kind = ksparse::SmootherKind;
  problem_.visit([&](const auto& own) {
    const auto plan = problem_.make_plan(own);
    const auto sequential = problem_.make_smoother(own, of_kind(Kind::sequential));
    const auto in_sequence = [&] { return solve(own, plan, sequential); };
    const Rival rival{"our sequential sweep", in_sequence, {{"peer_iterations", in_sequence()}}};
    for (const Kind kind : {Kind::point, Kind::cluster}) {
      const auto smoother = problem_.make_smoother(own, of_kind(kind, kind == Kind::cluster ? 32 : 0));
      const auto ours = [&] { return solve(own, plan, smoother); };
      race(name_, kind == Kind::cluster ? "cg_cluster32" : "cg_point", ours, {rival}, slow_rounds(),
           {{"iterations", ours()}}, report_);
    }
  });
}

}  // namespace bench
