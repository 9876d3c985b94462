#pragma once

// Chebyshev's iteration on the eigenvalues of D^-1 A from `centre - radius` to `centre + radius`:
//
//   x_1   = x_0 + D^-1 (b - A x_0) / centre
//   x_k+1 = x_k + rho_k rho_k-1 (x_k - x_k-1) + w_k D^-1 (b - A x_k)
//   w_k   = 2 / (2 centre - radius rho_k-1),   rho_k = w_k radius / 2,   rho_0 = radius / centre
//
// With a radius of zero it is Jacobi's iteration, damped by 1 / centre.

#include <ksparse/multigrid/spectrum.hpp>

namespace ksparse::detail {

/// Lanczos' estimate lies below the eigenvalue, and the polynomial amplifies what lies far above its bound.
inline double bound_from_estimate(double estimate, double largest_spread) {
  return lesser(1.1 * estimate, largest_spread);
}

template <class Value>
struct Polynomial {
  int degree = 0;
  double ratio = 0;  // of the largest eigenvalue to the least; 1 for Jacobi
  double largest = 0;
  std::int64_t rows = 0;
  Value* inverse = nullptr;

  /// Each step overwrites the iterate before the last, and swaps the two pointers. So `x` is always the
  /// newest.
  template <class Space>
  void smooth(const Space& space, const Multiply<Value>& multiply, const Value* b, Value*& x, Value*& before,
              Guess guess) const {
    const double centre = largest * (1 + 1 / ratio) / 2;
    const double radius = largest - centre;
    const bool from_zero = guess == Guess::zero;
    const RowUpdate<Value> first{before, 1 / centre, b, 0, nullptr, inverse, from_zero ? 0.0 : 1.0, x};
    if (from_zero) {
      update_rows(ratio == 1 ? "KokkosSparse::multigrid::jacobi[zero_guess]"
                             : "KokkosSparse::chebyshev::step[zero_guess]",
                  space, rows, static_cast<const Value*>(nullptr), first);
    } else {
      multiply(x, first);
    }
    std::swap(x, before);
    double rho = radius / centre;
    for (int step = 1; step < degree; ++step) {
      const double weight = 2 / (2 * centre - radius * rho);
      const double next = weight * radius / 2;
      const double momentum = next * std::exchange(rho, next);
      multiply(
          x, {before, weight, b, from_zero && step == 1 ? 0 : -momentum, nullptr, inverse, 1 + momentum, x});
      std::swap(x, before);
    }
  }
};

}  // namespace ksparse::detail
