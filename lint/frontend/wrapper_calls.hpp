#pragma once

#include "frontend/lookup.hpp"
#include "frontend/unit.hpp"

namespace label_lint {

/// Records what linking needs if `call` turns out to go to a wrapper: the strings and parameters that it
/// passes. `configured` is its site if the configuration names the function.
void record_wrapper_call(Unit& unit, const Scope& scope, const clang::CallExpr* call,
                         std::optional<Site> configured);

}  // namespace label_lint
