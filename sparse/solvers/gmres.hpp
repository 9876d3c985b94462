#pragma once

// Restarted GMRES, on all right-hand sides in step. It is preconditioned from the right, so that its estimate
// is of the true residual, and orthogonalises by classical Gram-Schmidt twice, which needs few global sums.

#include <ksparse/solvers/least_squares.hpp>
#include <ksparse/solvers/solve.hpp>

namespace ksparse::detail {

template <class Scalar, class Device>
class GmresCycle {
  using Total = DoubleOf<Scalar>;
  using Column = std::vector<LeastSquares::Number>;

 public:
  /// `basis` has room for length + 1 sets of vectors. The solve's r serves as work space.
  GmresCycle(Solve<Scalar, Device>& solve, Scalar* basis, int length)
      : solve_(solve), algebra_(solve.algebra), basis_(basis), length_(length), problems_(solve.count) {}

  void run() {
    Progress& progress = solve_.progress;
    for (std::int64_t j = 0; j < solve_.count; ++j) algebra_.dot(solve_.r(j), solve_.r(j));
    const auto squares = algebra_.collect();
    for (std::int64_t j = 0; j < solve_.count; ++j) {
      const double norm = std::sqrt(real_part(squares[j]));
      problems_[j] = LeastSquares(norm);
      algebra_.add(convert<Scalar>(norm > 0 ? 1 / norm : 0), solve_.r(j), 0, vector(0, j));
    }
    int size = 0;
    do {
      extend(++size);
    } while (progress.end_iteration() && size < length_);

    // x += M (V y)
    for (std::int64_t j = 0; j < solve_.count; ++j) {
      std::vector<Total> y;
      for (const auto& entry : problems_[j].solution())
        y.push_back(from_parts<Total>(entry.real(), entry.imag()));
      algebra_.add(0, nullptr, 0, solve_.r(j));
      algebra_.add_basis(y, vector(0, j), stride(), solve_.r(j));
    }
    solve_.system.precondition(solve_.r(), vector(0, 0));
    for (std::int64_t j = 0; j < solve_.count; ++j) {
      if (!problems_[j].solution().empty()) algebra_.add(1, vector(0, j), 1, solve_.x(j));
    }
  }

 private:
  std::int64_t stride() const { return solve_.count * solve_.rows; }
  Scalar* vector(int index, std::int64_t column) const {
    return basis_ + index * stride() + column * solve_.rows;
  }

  /// Makes basis vector `size` from A M times the one before.
  void extend(int size) {
    const std::vector<int>& active = solve_.progress.active();
    solve_.system.precondition(vector(size - 1, 0), solve_.r());
    solve_.system.multiply(solve_.r(), vector(size, 0));
    std::vector<Column> columns(active.size(), Column(size + 1));
    for (int pass = 0; pass < 2; ++pass) {
      for (const int j : active) algebra_.dot(vector(0, j), vector(size, j), size, stride());
      const auto sums = algebra_.collect();
      for (std::size_t k = 0; k < active.size(); ++k) {
        std::vector<Total> factors;
        for (int i = 0; i < size; ++i) {
          const Total sum = sums[k * size + i];
          columns[k][i] += LeastSquares::Number(real_part(sum), imaginary_part(sum));
          factors.push_back(-sum);
        }
        algebra_.add_basis(factors, vector(0, active[k]), stride(), vector(size, active[k]));
      }
    }
    for (const int j : active) algebra_.dot(vector(size, j), vector(size, j));
    const auto squares = algebra_.collect();
    for (std::size_t k = 0; k < active.size(); ++k) {
      const int j = active[k];
      const double norm = std::sqrt(real_part(squares[k]));
      columns[k][size] = norm;
      if (!problems_[j].add(std::move(columns[k]))) solve_.progress.break_down();
      solve_.progress.estimate(j, solve_.relative(j, 1) * problems_[j].residual());
      algebra_.add(0, nullptr, convert<Scalar>(norm > 0 ? 1 / norm : 0), vector(size, j));
    }
  }

  Solve<Scalar, Device>& solve_;
  Algebra<Scalar, Device>& algebra_;
  Scalar* basis_;
  int length_;
  std::vector<LeastSquares> problems_;
};

template <class Scalar, class Device>
SolveReport solve_by_gmres(const System<Scalar, Device>& system) {
  const int length = greater(1, lesser(system.options.restart, system.options.max_iterations));
  Solve<Scalar, Device> solve(Method::gmres, system, length);
  const auto basis = solve.allocate(length + std::int64_t{1});
  while (solve.progress.begin_cycle(solve.true_residuals()))
    GmresCycle<Scalar, Device>(solve, basis.data(), length).run();
  return solve.finish();
}

}  // namespace ksparse::detail
