#pragma once

// Which method a solve takes, and what to try when it fails.

#include "input/survey.hpp"
#include "request.hpp"

namespace ksparse::cli {

struct MethodChoice {
  Method method;
  std::string reason;
  /// The matrix is symmetric only without its unit rows, so the guess must satisfy those.
  bool solves_unit_rows_first = false;
};

/// Refuses CG and MINRES for a matrix that is not symmetric.
MethodChoice choose_method(const Request& request, const HostMatrix& a, const Survey& found);

/// The methods that the automatic choice may start again with, in order.
std::vector<Method> fallbacks(const Request& request, const Survey& found, Method first);
/// `next`, if it may overcome what has made a method fail.
std::optional<MethodChoice> fall_back(const Survey& found, const MethodChoice& failed,
                                      const SolveReport& report, Method next);

/// The flags to try after a failure or after many iterations, or nothing.
std::string advise(const Request& request, const Survey& found, Method method, const SolveReport& report);

}  // namespace ksparse::cli
