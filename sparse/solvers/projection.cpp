#include <ksparse/solvers/projection.hpp>

#include <cmath>

namespace ksparse::detail {

void Projection::add(Gram& gram, const Number* sums, int size) {
  const auto count = static_cast<std::size_t>(size);
  gram.resize(count);
  gram.back().resize(count);
  for (std::size_t i = 0; i < count; ++i) gram.back()[i] = sums[2 * i + 1];
  factors.resize(count);
  column.resize(count + 1);
  double left = square = sums[2 * count].real();
  for (std::size_t i = 0; i < count; ++i) {
    Number h = 2.0 * sums[2 * i];
    for (std::size_t j = 0; j < count; ++j) h -= (i <= j ? gram[j][i] : std::conj(gram[i][j])) * sums[2 * j];
    factors[i] = -h;
    column[i] += h;
    left -= (std::conj(h) * sums[2 * i]).real();
  }
  column.back() = left < 0 ? 0 : std::sqrt(left);
}

bool Projection::has_cancelled(double epsilon) const {
  return std::norm(column.back()) < std::cbrt(epsilon) * square;
}

}  // namespace ksparse::detail
