#pragma once

#include "frontend/unit.hpp"

namespace label_lint {

/// Follows literals, `?:`, `+`, conversions, variables that never change and functions that only return.
Strings strings_of(const clang::Expr* expression);

/// Records each known value of `label` but "" for the format rule, and returns them all.
Strings record_label(Unit& unit, const Scope& scope, Label::Kind kind, const clang::Expr* label,
                     const Location& owner);

}  // namespace label_lint
