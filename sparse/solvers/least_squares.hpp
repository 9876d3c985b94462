#pragma once

// GMRES' small problem: the y that minimises |norm e_1 - H y|, for a Hessenberg H that grows by columns.

#include <complex>
#include <vector>

namespace ksparse::detail {

class LeastSquares {
 public:
  using Number = std::complex<double>;

  explicit LeastSquares(double norm = 0) : rhs_{norm}, residuals_{norm} {}

  /// Adds a column, which is one longer than the last. False, with nothing added, if H would lose rank.
  bool add(std::vector<Number> column);
  double residual() const { return residuals_.back(); }
  /// If H is nearly singular, y leaves out the last columns where they would add more rounding error, of
  /// `epsilon` |H| |y|, than they take from the residual.
  std::vector<Number> solution(double epsilon) const;

 private:
  struct Rotation {
    Number cosine;
    Number sine;
    void apply(Number& upper, Number& lower) const;
  };

  std::vector<Number> solve_leading(std::size_t columns) const;

  std::vector<std::vector<Number>> triangle_;  // H after the rotations, by columns
  std::vector<Rotation> rotations_;
  std::vector<Number> rhs_;
  std::vector<double> residuals_;  // with each number of columns
  double largest_column_ = 0;
};

}  // namespace ksparse::detail
