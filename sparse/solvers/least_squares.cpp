#include <ksparse/solvers/least_squares.hpp>

#include <algorithm>
#include <cmath>
#include <limits>

namespace ksparse::detail {

void LeastSquares::Rotation::apply(Number& upper, Number& lower) const {
  const Number rotated = std::conj(cosine) * upper + std::conj(sine) * lower;
  lower = cosine * lower - sine * upper;
  upper = rotated;
}

bool LeastSquares::add(std::vector<Number> column) {
  const std::size_t k = triangle_.size();
  double norm = 0;
  for (const Number& entry : column) norm = std::hypot(norm, std::abs(entry));
  for (std::size_t i = 0; i < k; ++i) rotations_[i].apply(column[i], column[i + 1]);
  const double length = std::hypot(std::abs(column[k]), std::abs(column[k + 1]));
  if (!(length > std::numeric_limits<double>::epsilon() * norm && std::isfinite(norm))) return false;
  rotations_.push_back({column[k] / length, column[k + 1] / length});
  column[k] = length;
  triangle_.push_back(std::move(column));
  rhs_.emplace_back();
  rotations_[k].apply(rhs_[k], rhs_[k + 1]);
  residuals_.push_back(std::abs(rhs_.back()));
  largest_column_ = std::max(largest_column_, norm);
  return true;
}

std::vector<LeastSquares::Number> LeastSquares::solve_leading(std::size_t columns) const {
  std::vector<Number> y(rhs_.begin(), rhs_.begin() + static_cast<std::ptrdiff_t>(columns));
  for (std::size_t k = y.size(); k-- > 0;) {
    y[k] /= triangle_[k][k];
    for (std::size_t i = 0; i < k; ++i) y[i] -= triangle_[k][i] * y[k];
  }
  return y;
}

std::vector<LeastSquares::Number> LeastSquares::solution(double epsilon) const {
  const auto rounding_of = [&](const std::vector<Number>& y) {
    double norm = 0;
    for (const Number& entry : y) norm = std::hypot(norm, std::abs(entry));
    return epsilon * largest_column_ * norm;
  };
  std::vector<Number> best = solve_leading(triangle_.size());
  if (rounding_of(best) < std::sqrt(epsilon) * residuals_[0]) return best;
  double least = residual() + rounding_of(best);
  for (std::size_t columns = best.size(); columns-- > 0;) {
    if (residuals_[columns] >= least) break;
    std::vector<Number> y = solve_leading(columns);
    const double bound = residuals_[columns] + rounding_of(y);
    if (bound >= least) continue;
    least = bound;
    best = std::move(y);
  }
  return best;
}

}  // namespace ksparse::detail
