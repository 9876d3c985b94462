#pragma once

#include "model/summary.hpp"

namespace ksparse::prof {

/// As many rows as leave room on a screen for the rest of a report.
inline constexpr std::size_t default_top = 25;

/// Which rows a report shows.
struct Selection {
  std::optional<std::size_t> top;  ///< 0 for all
  double min_percent = 0;
  std::string filter;  ///< a POSIX extended regular expression
};

/// Throws a std::runtime_error unless `filter` is a regular expression.
void check_filter(const std::string& filter);

/// Takes the other rows out of `rows`, a tree or a flat list, and returns their sum. A row keeps the rows
/// above it. Under a `top` other than 0, Kokkos' own initialisations go too, unless the filter asks for them.
Folded select_rows(std::vector<Row>& rows, const Selection& selection, double whole_seconds);

}  // namespace ksparse::prof
