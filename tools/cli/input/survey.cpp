#include "input/survey.hpp"

#include "input/entries.hpp"

#include <algorithm>
#include <cmath>

namespace ksparse::cli {
namespace {

/// Returns sqrt(|a_ii|) for each row.
std::vector<double> survey_rows(const HostMatrix& a, Survey& found) {
  std::vector<double> scales(a.rows);
  found.is_unit_row.resize(a.rows);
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
    found.is_unit_row[row] = size > 0 && others == 0;
    found.unit_rows_are_positive &= !found.is_unit_row[row] || diagonal->real() > 0;
    if (size > 0 && (found.least_diagonal == 0 || size < found.least_diagonal)) found.least_diagonal = size;
    found.largest_diagonal = std::max(found.largest_diagonal, size);
    found.zero_diagonal += size == 0;
    found.positive_diagonal += diagonal->real() > 0 && std::abs(diagonal->imag()) <= 1e-12 * size;
    found.dominant_rows += size > 0 && size >= others * (1 - 1e-12);
  }
  return scales;
}

int diagonal_sign(const HostMatrix& a, const Survey& found) {
  int coupled_sign = 0;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    const Complex entry = entry_of(a, row, row);
    if (!(std::abs(entry.imag()) < 1e-5 * std::abs(entry.real()))) return 0;
    if (found.is_unit_row[row]) continue;
    const int sign = entry.real() > 0 ? 1 : -1;
    if (coupled_sign == -sign) return 0;
    coupled_sign = sign;
  }
  if (coupled_sign != 0) return coupled_sign;
  return found.positive_diagonal == a.rows ? 1 : found.positive_diagonal == 0 ? -1 : 0;
}

void survey_sums_and_sides(const HostMatrix& a, Survey& found) {
  bool has_lower = false;
  bool has_upper = false;
  found.rows_sum_to_zero = a.rows > 0;
  for (std::int64_t row = 0; row < a.rows; ++row) {
    Complex sum = 0;
    double slack = 0;
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) {
      const Complex value = value_at(a, k);
      sum += value;
      slack += 1e-12 * magnitude(value);
      has_lower |= a.column(k) < row && value != 0.0;
      has_upper |= a.column(k) > row && value != 0.0;
    }
    found.rows_sum_to_zero &= std::isfinite(slack) && magnitude(sum) <= slack;
  }
  if (a.rows == a.cols && has_lower != has_upper) found.only_triangle = has_lower ? "lower" : "upper";
}

void survey_symmetry(const HostMatrix& a, const std::vector<double>& scales, Survey& found) {
  found.is_symmetric = found.is_hermitian = found.is_skew = found.has_symmetric_pattern = true;
  found.is_hermitian_but_for_unit_rows = true;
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
      if (equals(std::conj(mirror), 1e-5)) continue;
      if (!found.first_far_from_hermitian) found.first_far_from_hermitian = {i + 1, j + 1};
      if (!found.is_unit_row[i] && !found.is_unit_row[j]) found.is_hermitian_but_for_unit_rows = false;
    }
  }
}

}  // namespace

Survey survey(const HostMatrix& a) {
  Survey found;
  const std::vector<double> scales = survey_rows(a, found);
  survey_sums_and_sides(a, found);
  if (a.rows != a.cols) return found;
  survey_symmetry(a, scales, found);
  found.diagonal_sign = diagonal_sign(a, found);
  return found;
}

}  // namespace ksparse::cli
