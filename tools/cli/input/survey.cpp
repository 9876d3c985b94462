#include "input/survey.hpp"

#include <algorithm>
#include <cmath>
#include <complex>

namespace ksparse::cli {
namespace {

using Complex = std::complex<double>;

Complex value_at(const HostMatrix& a, std::int64_t k) {
  return a.is_complex ? Complex(a.values[2 * k], a.values[2 * k + 1]) : Complex(a.values[k]);
}

double magnitude(Complex value) { return value.imag() == 0 ? std::abs(value.real()) : std::abs(value); }

/// Returns sqrt(|a_ii|) for each row.
std::vector<double> survey_rows(const HostMatrix& a, Survey& found) {
  std::vector<double> scales(a.rows);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    const std::int64_t length = a.row_offsets[row + 1] - a.row_offsets[row];
    found.shortest_row = row == 0 ? length : std::min(found.shortest_row, length);
    found.longest_row = std::max(found.longest_row, length);
    std::optional<Complex> diagonal;
    double others = 0;
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) {
      const Complex value = value_at(a, k);
      const std::int64_t column = a.column(k);
      if (!found.first_not_finite && !(std::isfinite(value.real()) && std::isfinite(value.imag()))) {
        found.first_not_finite = {row + 1, column + 1};
      }
      found.bandwidth = std::max(found.bandwidth, std::abs(column - row));
      if (column == row) {
        diagonal = value;
      } else {
        others += magnitude(value);
      }
    }
    if (!diagonal) {
      found.absent_diagonal += row < a.cols;
      continue;
    }
    const double size = magnitude(*diagonal);
    scales[row] = std::sqrt(size);
    found.zero_diagonal += size == 0;
    found.positive_diagonal += diagonal->real() > 0 && std::abs(diagonal->imag()) <= 1e-12 * size;
    found.dominant_rows += size > 0 && size >= others * (1 - 1e-12);
  }
  return scales;
}

void survey_symmetry(const HostMatrix& a, const std::vector<double>& scales, Survey& found) {
  found.is_symmetric = found.is_hermitian = found.is_skew = found.has_symmetric_pattern = true;
  // Rows are visited in order, so the place of a_ji in row j only moves on.
  std::vector<std::int64_t> places = a.row_offsets;
  for (std::int64_t i = 0; i < a.rows; ++i) {
    for (auto k = a.row_offsets[i]; k < a.row_offsets[i + 1]; ++k) {
      const std::int64_t j = a.column(k);
      std::int64_t& place = places[j];
      while (place < a.row_offsets[j + 1] && a.column(place) < i) ++place;
      const bool is_stored = place < a.row_offsets[j + 1] && a.column(place) == i;
      const Complex value = value_at(a, k);
      const Complex mirror = is_stored ? value_at(a, place) : 0;
      const double size = std::max(scales[i] * scales[j], magnitude(value));
      const auto equals = [&](Complex other, double slack) {
        return value == other || magnitude(value - other) <= slack * size;
      };
      found.has_symmetric_pattern &= is_stored;
      found.is_symmetric &= equals(mirror, 1e-12);
      found.is_hermitian &= equals(std::conj(mirror), 1e-12);
      found.is_skew &= equals(-mirror, 1e-12);
      if (!found.first_far_from_hermitian && !equals(std::conj(mirror), 1e-5)) {
        found.first_far_from_hermitian = {i + 1, j + 1};
      }
    }
  }
}

}  // namespace

Survey survey(const HostMatrix& a) {
  Survey found;
  const std::vector<double> scales = survey_rows(a, found);
  if (a.rows == a.cols) survey_symmetry(a, scales, found);
  return found;
}

}  // namespace ksparse::cli
