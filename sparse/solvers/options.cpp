#include <ksparse/solvers/options.hpp>
#include <ksparse/support/error.hpp>

#include <fmt/format.h>

#include <array>

namespace ksparse {

const char* to_string(SolveStatus status) {
  constexpr std::array names{"converged", "iteration limit", "stagnated", "diverged", "breakdown"};
  return names.at(static_cast<std::size_t>(status));
}

const char* to_string(FailureCause cause) {
  constexpr std::array names{"none",
                             "right-hand side not finite",
                             "guess not finite",
                             "matrix not finite",
                             "preconditioner not finite",
                             "out of range",
                             "rounding",
                             "row scaling",
                             "rows sum to zero",
                             "singular",
                             "indefinite",
                             "unstable preconditioner"};
  return names.at(static_cast<std::size_t>(cause));
}

const char* detail::name_of(Method method) {
  constexpr std::array names{"cg", "gmres", "relax", "fgmres", "bicgstab", "minres"};
  return names.at(static_cast<std::size_t>(method));
}

void detail::require_valid(Method method, const SolveOptions& options) {
  const auto require_least = [&](const char* name, auto value, int least) {
    if (!(value >= least))
      refuse(name_of(method), name, fmt::format("{} or more", least), fmt::to_string(value));
  };
  require_least("options.tolerance", options.tolerance, 0);
  require_least("options.absolute_tolerance", options.absolute_tolerance, 0);
  require_least("options.max_iterations", options.max_iterations, 0);
  require_least("options.restart", options.restart, 1);
}

}  // namespace ksparse
