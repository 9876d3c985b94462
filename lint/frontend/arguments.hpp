#pragma once

#include "frontend/lookup.hpp"

namespace label_lint {

/// What an argument of a launch is, as far as its type or, in a template, its form shows.
enum class Role {
  text,
  nested_range,  ///< TeamThreadRange and its kin
  policy,
  number,
  functor,
  result,  ///< one of Kokkos' reducers or Views
  object,  ///< none of the above that is known, and no text
  unknown
};

Role role_of(const clang::Expr* argument);

/// Whether `type` is a string of any usual kind.
bool is_text(clang::QualType type);
bool may_be_callable(clang::QualType type);

bool is_nested_range_name(llvm::StringRef name);

}  // namespace label_lint
