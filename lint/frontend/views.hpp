#pragma once

#include "frontend/lookup.hpp"
#include "frontend/unit.hpp"

namespace label_lint {

/// An object being made: a temporary, a variable, or a member in a constructor's initialiser list.
struct Construction {
  clang::QualType type;
  const clang::Expr* initialiser = nullptr;
  clang::SourceLocation location;
  const clang::NamedDecl* variable = nullptr;
};

/// The site of `made`, if it allocates a View.
std::optional<Site> find_view(Unit& unit, const Scope& scope, const Construction& made);

/// The site of `call`, if it calls a configured View wrapper.
std::optional<Site> find_view(Unit& unit, const Scope& scope, const clang::CallExpr* call);

}  // namespace label_lint
