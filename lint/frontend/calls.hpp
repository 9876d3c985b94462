#pragma once

#include <llvm/ADT/StringMap.h>

#include "frontend/flow.hpp"
#include "frontend/parameters.hpp"

namespace label_lint {

/// Turns the calls and constructions of a body into edges to the project's functions.
class Calls {
 public:
  Calls(Unit& unit, Callbacks& callbacks) : unit_(unit), callbacks_(callbacks) {}

  /// Makes `function` a guess for dependent calls of its name that lookup cannot follow.
  void index(const clang::FunctionDecl* function);

  void add(Body& caller, const Scope& scope, const clang::Expr* expression, const Flow::Event& event);

  /// The functions that became targets since the last call.
  Functions take_reached() { return std::exchange(reached_, {}); }

 private:
  std::vector<Target> targets(const Functions& functions);
  Functions through_library(const clang::FunctionDecl* function);
  void follow_dependent(Call& edge, const clang::CallExpr* call, bool is_statement);
  void add_callbacks(Body& caller, const Call& edge, const clang::CallExpr* call);

  Unit& unit_;
  Callbacks& callbacks_;
  Functions reached_;
  llvm::StringMap<std::vector<const clang::NamedDecl*>> by_name_;
  llvm::DenseMap<const clang::FunctionDecl*, Functions> library_;
};

}  // namespace label_lint
