#pragma once

// Restarted GMRES, on all right-hand sides in step. It is preconditioned from the right, so that its estimate
// is of the true residual. The flexible form also keeps M times each basis vector, so that M may change.

#include <ksparse/solvers/cycles.hpp>
#include <ksparse/solvers/least_squares.hpp>
#include <ksparse/solvers/projection.hpp>

#include <algorithm>

namespace ksparse::detail {

/// Up to `most` sets of vectors, each like b. They are allocated a batch at a time, when first needed.
template <class Scalar, class Device>
class KrylovBasis {
  static constexpr int batch = Algebra<Scalar, Device>::batch;

 public:
  KrylovBasis(const System<Scalar, Device>& system, std::int64_t most)
      : space_(system.space), rows_(system.b.rows), stride_(system.b.rows * system.b.count), most_(most) {}

  Scalar* vector(int index, int column = 0) {
    while (static_cast<int>(batches_.size()) <= index / batch) {
      const auto sets =
          lesser<std::int64_t>(batch, most_ - batch * static_cast<std::int64_t>(batches_.size()));
      batches_.push_back(
          uninitialised<Array<Scalar, Device>>("KokkosSparse::solve::basis", space_, sets * stride_));
    }
    return batches_[index / batch].data() + index % batch * stride_ + column * rows_;
  }

  /// Queues the inner products of a column's vectors up to `last` with that one, each followed by that with
  /// the one before it.
  void dot(Algebra<Scalar, Device>& algebra, int column, int last, const RowWeights& weights) {
    for (int first = 0; first <= last; first += batch)
      algebra.dot(vector(first, column), vector(last, column), weights, lesser(+batch, last + 1 - first),
                  stride_, vector(last - 1, column));
  }

  /// y = scale (y + the sum of factors[i] times a column's vector i)
  void add(Algebra<Scalar, Device>& algebra, int column, const std::vector<Number>& factors, Scalar* y,
           double scale = 1) {
    const auto size = static_cast<int>(factors.size());
    for (int first = 0; first < size; first += batch)
      algebra.add_basis(&factors[first], lesser(+batch, size - first), vector(first, column), stride_, y,
                        first + batch < size ? 1 : scale);
  }

 private:
  const SpaceOf<Device>& space_;
  std::int64_t rows_;
  std::int64_t stride_;
  std::int64_t most_;
  std::vector<Array<Scalar, Device>> batches_;
};

template <class Scalar, class Device>
class Gmres {
 public:
  explicit Gmres(const System<Scalar, Device>& system)
      : length_(greater(1, lesser(system.options.restart, system.options.max_iterations))),
        basis_(system, length_ + std::int64_t{1}),
        preconditioned_(system, length_) {}

  /// The solve's r serves as work space.
  void operator()(Solve<Scalar, Device>& solve) {
    auto& algebra = solve.algebra;
    const std::vector<int> columns = solve.progress.active();
    std::vector<LeastSquares> problems(solve.count);
    std::vector<double> inverse_norms(solve.count);
    for (const int j : columns) algebra.dot(solve.r(j), solve.r(j), solve.weights(j));
    solve.with_sums(1, [&](int j, const Number* square) {
      const double norm = std::sqrt(square->real());
      problems[j] = LeastSquares(norm);
      inverse_norms[j] = norm > 0 ? 1 / norm : 0;
    });
    for (int j = 0; j < solve.count; ++j) algebra.add(inverse_norms[j], solve.r(j), 0, basis_.vector(0, j));
    grams_.assign(solve.count, {});
    int size = 0;
    do {
      extend(solve, problems, ++size);
    } while (solve.progress.end_iteration() && size < length_);

    if (solve.method == Method::fgmres) {
      for (const int j : columns)
        preconditioned_.add(algebra, j, problems[j].solution(solve.epsilon), solve.x(j));
      return;
    }
    // x += M (V y)
    for (int j = 0; j < solve.count; ++j) {
      algebra.scale(0, solve.r(j));
      basis_.add(algebra, j, problems[j].solution(solve.epsilon), solve.r(j));
    }
    solve.precondition(solve.r(), basis_.vector(0));
    for (const int j : columns) algebra.add(1, basis_.vector(0, j), 1, solve.x(j));
  }

 private:
  /// Makes basis vector `size` from A M times the one before.
  void extend(Solve<Scalar, Device>& solve, std::vector<LeastSquares>& problems, int size) {
    auto& algebra = solve.algebra;
    Progress& progress = solve.progress;
    Scalar* z = solve.method == Method::fgmres ? preconditioned_.vector(size - 1) : solve.r();
    solve.precondition(basis_.vector(size - 1), z);
    solve.multiply(z, basis_.vector(size));
    const std::vector<int> active = progress.active();
    std::vector<Projection> steps(solve.count);
    for (bool is_last = false, is_repeat = false; !is_last; is_repeat = true) {
      for (const int j : active) basis_.dot(algebra, j, size, solve.weights(j));
      is_last = true;
      solve.with_sums(2 * (size + 1), [&](int j, const Number* sums) {
        steps[j].add(grams_[j], sums, size);
        is_last = is_last && (is_repeat || !steps[j].has_cancelled(solve.epsilon));
      });
      for (const int j : active)
        basis_.add(algebra, j, steps[j].factors, basis_.vector(size, j),
                   !is_last ? 1 : steps[j].inverse_norm());
    }
    for (const int j : active) {
      if (problems[j].add(std::move(steps[j].column))) {
        progress.estimate(j, solve.relative(j, 1) * problems[j].residual());
      } else {
        progress.break_down(j);
        algebra.scale(0, basis_.vector(size, j));
      }
    }
    for (int j = 0; j < solve.count; ++j) {  // a right-hand side that has left goes on as zeros
      if (std::find(active.begin(), active.end(), j) == active.end())
        algebra.scale(0, basis_.vector(size, j));
    }
  }

  int length_;
  std::vector<Gram> grams_;
  KrylovBasis<Scalar, Device> basis_;
  KrylovBasis<Scalar, Device> preconditioned_;
};

template <class Scalar, class Device>
SolveReport solve_by_gmres(const System<Scalar, Device>& system) {
  Gmres<Scalar, Device> gmres(system);
  return solve_in_cycles<Scalar, Device>(Method::gmres, system, std::ref(gmres));
}

template <class Scalar, class Device>
SolveReport solve_by_fgmres(const System<Scalar, Device>& system) {
  Gmres<Scalar, Device> gmres(system);
  return solve_in_cycles<Scalar, Device>(Method::fgmres, system, std::ref(gmres));
}

}  // namespace ksparse::detail
