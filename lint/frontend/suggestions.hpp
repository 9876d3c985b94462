#pragma once

// The parts of a new label, from the names in the source.

#include "frontend/lookup.hpp"
#include "frontend/unit.hpp"

namespace label_lint {

/// The namespace, classes and function around `decl`, as identifiers.
LabelParts parts_of(const clang::NamedDecl* decl, const Config& config);

/// Adds the functor and the work tag of a launch, with their template arguments.
void name_kernel(Unit& unit, const Scope& scope, const clang::CallExpr* launch, LabelParts& parts);

}  // namespace label_lint
