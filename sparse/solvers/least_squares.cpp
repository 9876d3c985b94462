#include <ksparse/solvers/least_squares.hpp>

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
  return true;
}

std::vector<LeastSquares::Number> LeastSquares::solution() const {
  std::vector<Number> y(rhs_.begin(), rhs_.end() - 1);
  for (std::size_t k = y.size(); k-- > 0;) {
    y[k] /= triangle_[k][k];
    for (std::size_t i = 0; i < k; ++i) y[i] -= triangle_[k][i] * y[k];
  }
  return y;
}

}  // namespace ksparse::detail
