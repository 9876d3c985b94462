#pragma once

// What a solver's user wants to know of a matrix.

#include <ksparse/io/host_matrix.hpp>

#include <optional>
#include <string>

namespace ksparse::cli {

/// Counted from 1.
struct Position {
  std::int64_t row;
  std::int64_t column;
};

struct Survey {
  /// The values' symmetries hold to within 1e-12 of sqrt(|a_ii a_jj|), or of the entry if that is larger.
  bool is_symmetric = false;
  bool is_hermitian = false;
  bool is_skew = false;
  bool has_symmetric_pattern = false;
  /// The first entry that is not Hermitian even to 1e-5, as a matrix written with six digits would be.
  std::optional<Position> first_far_from_hermitian;
  std::optional<Position> first_not_finite;
  /// To 1e-5 likewise, without the columns of unit rows: those whose only nonzero is on the diagonal.
  bool is_hermitian_but_for_unit_rows = false;
  std::vector<bool> is_unit_row;
  bool unit_rows_are_positive = true;
  /// "lower" or "upper" if there are nonzeros off the diagonal, and all on that side. Otherwise empty.
  std::string only_triangle;
  bool rows_sum_to_zero = false;  ///< each to within 1e-12 of its magnitudes

  std::int64_t positive_diagonal = 0;
  std::int64_t zero_diagonal = 0;
  std::int64_t absent_diagonal = 0;
  std::int64_t dominant_rows = 0;  ///< with |a_ii| > 0 and at least the sum of the other magnitudes
  /// 1 or -1 if the whole diagonal has that sign, with any sign in unit rows. Otherwise 0.
  int diagonal_sign = 0;
  double least_diagonal = 0;  ///< of the magnitudes that are not zero
  double largest_diagonal = 0;

  std::int64_t shortest_row = 0;
  std::int64_t longest_row = 0;
  std::int64_t bandwidth = 0;  ///< the largest |i - j|
};

/// The rows of `a` are sorted and free of duplicates. Takes time linear in the entries.
Survey survey(const HostMatrix& a);

/// "symmetric", or "Hermitian" for a complex matrix.
inline const char* self_adjoint(const HostMatrix& a) { return a.is_complex ? "Hermitian" : "symmetric"; }

}  // namespace ksparse::cli
