#pragma once

#include "frontend/lookup.hpp"
#include "frontend/unit.hpp"

namespace label_lint {

/// `parallel_for`, `then_parallel_reduce` and the like, whoever declares them.
bool is_launch_name(llvm::StringRef name);

/// The site of `call`, if it is or may be a launch of Kokkos or RAJA, or calls a configured launch wrapper.
/// A resolved call of someone else's function of such a name is `foreign`, which settles what its template
/// left open.
std::optional<Site> find_launch(Unit& unit, const Scope& scope, const clang::CallExpr* call);

/// The project's call operators that `launch` runs as its kernel.
Functions kernels_of(Unit& unit, const clang::CallExpr* launch);

}  // namespace label_lint
