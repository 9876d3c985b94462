#pragma once

#include "frontend/lookup.hpp"
#include "frontend/unit.hpp"

namespace label_lint {

/// Recognises Kokkos', Caliper's and the configured spellings of a region. The project's other helpers and
/// guards are found by linking.
class Regions {
 public:
  explicit Regions(Unit& unit) : unit_(unit) {}

  /// `push` or `pop`, if the call is one.
  std::optional<Step::Kind> mark_of(const clang::CallExpr* call) const;
  /// The argument that names the region of a push, or null.
  static const clang::Expr* name_of(const clang::CallExpr* push);

  /// 0 for a known guard, the key of a class that linking may find to be one, or nothing. A smart pointer
  /// counts as what it holds.
  std::optional<Key> guard_key(clang::QualType type);
  std::optional<Key> guard_key(const clang::CXXRecordDecl* record);

 private:
  Unit& unit_;
  llvm::DenseMap<const clang::CXXRecordDecl*, std::optional<Key>> keys_;
};

/// Whether an argument of `call` comes from a parameter or a member.
bool passes_name(const clang::CallExpr* call);

}  // namespace label_lint
