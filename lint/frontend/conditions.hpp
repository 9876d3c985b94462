#pragma once

#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/FoldingSet.h>

#include <optional>

namespace label_lint {

/// A branch's condition, in a form that is equal wherever the same thing is tested.
struct Condition {
  llvm::FoldingSetNodeID test;   ///< `x`, `!x`, `x == y` and `x != y` pair up
  bool negated = false;          ///< the condition holds when the test does not
  std::optional<bool> constant;  ///< the test's value, if it is a literal
};

Condition read_condition(const clang::Expr* condition, const clang::ASTContext& ast);

/// The test of `if (variable)`.
llvm::FoldingSetNodeID test_of(const clang::VarDecl* variable);

/// The last link of `if (x == A) ... else if (x == B) ...` if the chain names every value of an enumeration,
/// so that this link's condition cannot fail; else null.
const clang::IfStmt* end_of_exhaustive_chain(const clang::IfStmt* first, const clang::ASTContext& ast);

}  // namespace label_lint
