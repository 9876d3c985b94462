#pragma once

#include "frontend/lookup.hpp"
#include "frontend/unit.hpp"

namespace label_lint {

enum class Mark { none, push, pop };

/// Recognises the spellings of a region: Kokkos', Caliper's, the configured ones, and the project's own
/// guards and push and pop helpers where their bodies show what they are.
class Regions {
 public:
  explicit Regions(Unit& unit) : unit_(unit) {}

  Mark mark_of(const clang::Stmt* statement);
  /// The argument that names the region of a push, or null.
  const clang::Expr* name_of(const clang::CallExpr* push);

  /// Whether an object of `type` keeps a region open while it lives.
  bool is_guard(clang::QualType type);
  bool is_guard(const clang::CXXRecordDecl* record);

  /// Whether `function` exists to open or close a region for its caller, so that it cannot be balanced.
  bool is_half(const clang::FunctionDecl* function);
  /// Whether `body` pushes or pops, but not both, and launches nothing.
  Mark only_mark(const clang::Stmt* body);

 private:
  Mark named_mark(const clang::FunctionDecl* function) const;
  Mark mark_of(const clang::FunctionDecl* function);
  bool forwards_name(const clang::FunctionDecl* function);
  bool has_opening_sibling(const clang::FunctionDecl* function);

  Unit& unit_;
  llvm::DenseMap<const clang::FunctionDecl*, Mark> marks_;
  llvm::DenseMap<const clang::CXXRecordDecl*, bool> guards_;
};

}  // namespace label_lint
