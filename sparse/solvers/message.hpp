#pragma once

#include <ksparse/solvers/options.hpp>

namespace ksparse::detail {

/// One line on how a solve ended, with the likely cause of a failure and advice.
std::string describe(Method method, const SolveOptions& options, const SolveReport& report);

}  // namespace ksparse::detail
