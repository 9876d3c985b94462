#pragma once

// The entries of a matrix whose rows are sorted and free of duplicates.

#include <ksparse/io/host_matrix.hpp>

#include <complex>

namespace ksparse::cli {

using Complex = std::complex<double>;

inline Complex value_at(const HostMatrix& a, std::int64_t k) {
  return a.is_complex ? Complex(a.values[2 * k], a.values[2 * k + 1]) : Complex(a.values[k]);
}

inline double magnitude(Complex value) {
  return value.imag() == 0 ? std::abs(value.real()) : std::abs(value);
}

/// Zero if it is not stored.
inline Complex entry_of(const HostMatrix& a, std::int64_t row, std::int64_t column) {
  std::int64_t begin = a.row_offsets[row];
  for (std::int64_t end = a.row_offsets[row + 1]; begin < end;) {
    const std::int64_t middle = begin + (end - begin) / 2;
    if (a.column(middle) == column) return value_at(a, middle);
    a.column(middle) < column ? begin = middle + 1 : end = middle;
  }
  return 0;
}

}  // namespace ksparse::cli
