#pragma once

// Pictures in SVG, each under 1 MB whatever the problem's size.

#include "request.hpp"

#include <ksparse/io/host_matrix.hpp>

namespace ksparse::cli {

/// The matrix's name, without its folders.
inline std::string title_of(const Request& request) {
  return request.matrix.substr(request.matrix.rfind('/') + 1);
}

/// The pattern as given and, if there is an order, with its rows and columns in it and its rows in their
/// colours.
std::string pattern_plot(const std::string& title, const HostMatrix& a,
                         const std::optional<SweepOrder>& order);

/// The relative residual by iteration, on a logarithmic scale.
std::string residual_plot(const std::string& title, const std::string& subtitle, const SolveReport& report,
                          double tolerance);

}  // namespace ksparse::cli
