#include "commands/vectors.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cmath>

namespace ksparse::cli {

std::complex<double> element(const HostArray& array, std::int64_t index) {
  if (!array.is_complex) return array.values[index];
  return {array.values[2 * index], array.values[2 * index + 1]};
}

std::vector<double> norms(const HostArray& array) {
  const std::int64_t length = array.rows * (array.is_complex ? 2 : 1);
  std::vector<double> found(array.cols);
  for (std::int64_t j = 0; j < array.cols; ++j) {
    long double sum = 0;  // holds the square of any double
    for (std::int64_t k = j * length; k < (j + 1) * length; ++k) {
      sum += static_cast<long double>(array.values[k]) * array.values[k];
    }
    found[j] = static_cast<double>(std::sqrt(sum));
  }
  return found;
}

double worst_of(const std::vector<double>& values) {
  double worst = 0;
  for (const double value : values) worst = value > worst || std::isnan(value) ? value : worst;
  return worst;
}

std::string scalar_text(std::complex<double> value) {
  return value.imag() == 0 ? fmt::format("{:g}", value.real())
                           : fmt::format("{:g}{:+g}i", value.real(), value.imag());
}

std::string glimpse(const HostArray& array) {
  const std::int64_t shown = array.cols > 0 ? std::min<std::int64_t>(array.rows, 4) : 0;
  std::string text = fmt::format("{} x {}", array.rows, array.cols);
  for (std::int64_t row = 0; row < shown; ++row)
    text += (row == 0 ? ": " : ", ") + scalar_text(element(array, row));
  return text + (shown < array.rows * array.cols ? ", ..." : "");
}

}  // namespace ksparse::cli
