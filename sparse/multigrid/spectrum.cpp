#include <algorithm>
#include <cmath>
#include <vector>

namespace ksparse::detail {

double largest_ritz_value(const std::vector<double>& sums) {
  std::vector<double> diagonal;
  std::vector<double> squares;  // of the entry before each one on the diagonal
  double high = 0;
  for (std::size_t k = 0; k < sums.size(); k += 2) {
    const double square = k > 0 ? sums[k] / sums[k - 2] : 0;
    const double entry = sums[k + 1] / sums[k];
    // Once the vectors span an invariant subspace, the next is only rounding.
    if (!std::isfinite(entry + square) || (k > 0 && square < 1e-16)) break;
    diagonal.push_back(entry);
    squares.push_back(square);
    high += std::abs(entry) + 2 * std::sqrt(square);
  }
  // Bisection: a shift lies above all eigenvalues if the shifted matrix has only negative pivots.
  double low = 0;
  for (int halving = 0; halving < 40; ++halving) {
    const double shift = (low + high) / 2;
    double pivot = -1;
    for (std::size_t k = 0; k < diagonal.size() && pivot < 0; ++k)
      pivot = diagonal[k] - shift - squares[k] / pivot;
    (pivot < 0 ? high : low) = shift;
  }
  return high;
}

}  // namespace ksparse::detail
