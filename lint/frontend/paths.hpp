#pragma once

// The ways through a function that differ in their open regions, or in the conditions that decide about one.

#include <llvm/ADT/DenseSet.h>
#include <llvm/ADT/FoldingSet.h>

#include <map>
#include <set>
#include <utility>

#include "frontend/regions.hpp"

namespace label_lint {

struct Path {
  std::vector<const clang::Expr*> pushes;
  std::map<llvm::FoldingSetNodeID, bool> conditions;

  friend bool operator<(const Path& a, const Path& b) {
    return std::tie(a.pushes, a.conditions) < std::tie(b.pushes, b.conditions);
  }
};
using Paths = std::set<Path>;

template <class Change>
void update(Paths& paths, const Change& change) {
  for (Path path : std::exchange(paths, {})) {
    change(path);
    paths.insert(std::move(path));
  }
}

/// Remembers on each path how the conditions around a push or a pop came out, so that a repeated one agrees.
class PathConditions {
 public:
  PathConditions(const clang::ASTContext& ast, Regions& regions, const clang::Stmt* body);

  /// Those of `paths` on which `condition` can be `outcome`.
  Paths assuming(const Paths& paths, const clang::Expr* condition, bool outcome);

  /// `variable` takes `value`, or an unknown one if that is null.
  void assign(Paths& paths, const clang::VarDecl* variable, const clang::Expr* value) const;

  /// False once there were too many paths to tell apart.
  bool kept_track() const { return kept_track_; }

 private:
  const clang::ASTContext& ast_;
  std::set<llvm::FoldingSetNodeID> remembered_;
  llvm::DenseSet<const clang::Expr*> infallible_;
  bool kept_track_ = true;
};

}  // namespace label_lint
