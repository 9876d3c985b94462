#pragma once

// An aggregation multigrid for a real symmetric positive definite matrix, from the public API alone.

#include "aggregation.hpp"

#include <ksparse/ksparse.hpp>

namespace example {

using Space = Kokkos::DefaultExecutionSpace;
using Matrix = KokkosSparse::CrsMatrix<double, int, ksparse::DefaultDevice>;
using Vector = Kokkos::View<double*, ksparse::DefaultDevice>;

class Multigrid {
 public:
  /// Coarsens until no row is coupled to another, where a sweep is exact.
  Multigrid(const Space& space, ksparse::HostMatrix a) {
    ksparse::SpmvOptions both_ways;
    both_ways.prepare_transpose = true;
    while (true) {
      Level& level = levels_.emplace_back();
      level.smoother = ksparse::GaussSeidel(space, ksparse::to_matrix<Matrix>(a));
      level.p = aggregate(a);
      if (level.p.cols == a.rows) break;
      level.prolongation = ksparse::SpmvPlan(space, ksparse::to_matrix<Matrix>(level.p), both_ways);
      level.residual = Vector("KokkosSparse::Example::residual", a.rows);
      level.coarse_b = Vector("KokkosSparse::Example::coarse_b", level.p.cols);
      level.coarse_x = Vector("KokkosSparse::Example::coarse_x", level.p.cols);
      a = coarsen(a, level.p);
    }
  }

  /// New values on the same pattern keep the aggregates, the colours and the plans.
  void update_values(const Space& space, ksparse::HostMatrix a) {
    for (Level& level : levels_) {
      level.smoother.update_values(space, ksparse::to_matrix<Matrix>(a));
      a = coarsen(a, level.p);
    }
  }

  /// One W-cycle from zero. It is symmetric, so CG can take it as its preconditioner.
  void apply(const Space& space, const Vector& b, const Vector& x) const {
    cycle(space, b, x, 0, ksparse::Guess::zero);
  }

 private:
  void cycle(const Space& space, const Vector& b, const Vector& x, std::size_t depth,
             ksparse::Guess guess) const {
    const Level& level = levels_[depth];
    if (depth + 1 == levels_.size()) return level.smoother.apply(space, b, x);
    ksparse::SweepOptions down, up;
    down.direction = ksparse::Direction::forward;
    down.guess = guess;
    up.direction = ksparse::Direction::backward;
    up.guess = ksparse::Guess::given;

    level.smoother.apply_with_residual(space, b, x, level.residual, down);
    level.prolongation.apply(space, 1.0, level.residual, 0.0, level.coarse_b, ksparse::Mode::transpose);
    cycle(space, level.coarse_b, level.coarse_x, depth + 1, ksparse::Guess::zero);
    cycle(space, level.coarse_b, level.coarse_x, depth + 1, ksparse::Guess::given);
    level.prolongation.apply(space, over_correction, level.coarse_x, 1.0, x);
    level.smoother.apply(space, b, x, up);
  }

  /// A piecewise constant P corrects a smooth error by too little. Below 2, the cycle stays definite.
  static constexpr double over_correction = 1.7;

  struct Level {
    ksparse::GaussSeidel<Matrix> smoother;
    ksparse::HostMatrix p;
    ksparse::SpmvPlan<Matrix> prolongation;
    Vector residual, coarse_b, coarse_x;
  };
  std::vector<Level> levels_;
};

}  // namespace example
