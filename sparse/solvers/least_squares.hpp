#pragma once

// GMRES' small problem: the y that minimises |norm e_1 - H y|, for a Hessenberg H that grows by columns.

#include <complex>
#include <vector>

namespace ksparse::detail {

class LeastSquares {
 public:
  using Number = std::complex<double>;

  explicit LeastSquares(double norm = 0) : rhs_{norm} {}

  /// Adds a column, which is one longer than the last. False, with nothing added, if H would lose rank.
  bool add(std::vector<Number> column);
  double residual() const { return std::abs(rhs_.back()); }
  std::vector<Number> solution() const;

 private:
  struct Rotation {
    Number cosine;
    Number sine;
    void apply(Number& upper, Number& lower) const;
  };

  std::vector<std::vector<Number>> triangle_;  // H after the rotations, by columns
  std::vector<Rotation> rotations_;
  std::vector<Number> rhs_;
};

}  // namespace ksparse::detail
