#include "frontend/paths.hpp"

#include "frontend/conditions.hpp"

namespace label_lint {
using namespace clang;

constexpr size_t max_paths = 512;

PathConditions::PathConditions(const ASTContext& ast, Regions& regions, const Stmt* body) : ast_(ast) {
  const auto holds_mark = [&](const Stmt* root) {
    return contains(root, [&](const Stmt* part) { return regions.mark_of(part) != Mark::none; });
  };
  if (!holds_mark(body)) return;
  contains(body, [&](const Stmt* candidate) {
    const auto* branch = dyn_cast<IfStmt>(candidate);
    if (branch && holds_mark(branch)) {
      if (branch->getCond()) remembered_.insert(read_condition(branch->getCond(), ast).test);
      if (const IfStmt* last = end_of_exhaustive_chain(branch, ast)) infallible_.insert(last->getCond());
    }
    return false;
  });
}

Paths PathConditions::assuming(const Paths& paths, const Expr* condition, bool outcome) {
  if (!condition) return paths;
  if (!outcome && infallible_.contains(condition)) return {};
  const Condition read = read_condition(condition, ast_);
  const bool value = outcome != read.negated;
  if (read.constant) return *read.constant == value ? paths : Paths();
  if (remembered_.count(read.test) == 0) return paths;
  if (paths.size() > max_paths) {
    kept_track_ = false;
    return paths;
  }
  Paths result;
  for (Path path : paths) {
    if (path.conditions.try_emplace(read.test, value).first->second == value) result.insert(std::move(path));
  }
  return result;
}

void PathConditions::assign(Paths& paths, const VarDecl* variable, const Expr* value) const {
  const llvm::FoldingSetNodeID id = test_of(variable);
  if (remembered_.count(id) == 0) return;
  const auto* literal = value ? dyn_cast<CXXBoolLiteralExpr>(bare(value)) : nullptr;
  update(paths, [&](Path& path) {
    path.conditions.erase(id);
    if (literal) path.conditions.emplace(id, literal->getValue());
  });
}

}  // namespace label_lint
