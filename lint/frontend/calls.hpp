#pragma once

#include <llvm/ADT/StringMap.h>

#include "frontend/flow.hpp"

namespace label_lint {

/// Turns the calls and constructions of a body into edges to the project's functions.
class Calls {
 public:
  explicit Calls(Unit& unit) : unit_(unit) {}

  /// Makes `function` a guess for dependent calls of its name that lookup cannot follow.
  void index(const clang::FunctionDecl* function);

  void add(Function& caller, const Scope& scope, const clang::Expr* expression, const Flow::Step& step);

  /// The functions that became targets since the last call.
  Functions take_reached() { return std::exchange(reached_, {}); }

 private:
  std::vector<Target> targets(const Functions& functions);
  Functions through_library(const clang::FunctionDecl* function);
  void follow_dependent(Call& edge, const clang::CallExpr* call);

  Unit& unit_;
  Functions reached_;
  llvm::StringMap<std::vector<const clang::NamedDecl*>> by_name_;
  llvm::DenseMap<const clang::FunctionDecl*, Functions> library_;
};

}  // namespace label_lint
