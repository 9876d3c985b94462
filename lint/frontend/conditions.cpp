#include "frontend/conditions.hpp"

#include <set>

#include "frontend/lookup.hpp"

namespace label_lint {
using namespace clang;
namespace {

struct Equality {
  const Expr* left = nullptr;
  const Expr* right = nullptr;
  bool negated = false;
};

std::optional<Equality> as_equality(const Expr* condition) {
  if (const auto* binary = dyn_cast<BinaryOperator>(condition); binary && binary->isEqualityOp()) {
    return Equality{bare(binary->getLHS()), bare(binary->getRHS()), binary->getOpcode() == BO_NE};
  }
  const auto* call = dyn_cast<CXXOperatorCallExpr>(condition);
  if (!call || (call->getOperator() != OO_EqualEqual && call->getOperator() != OO_ExclaimEqual))
    return std::nullopt;
  return Equality{bare(call->getArg(0)), bare(call->getArg(1)), call->getOperator() == OO_ExclaimEqual};
}

}  // namespace

llvm::FoldingSetNodeID test_of(const VarDecl* variable) {
  llvm::FoldingSetNodeID test;
  test.AddPointer(variable);
  return test;
}

Condition read_condition(const Expr* condition, const ASTContext& ast) {
  condition = bare(condition);
  Condition result;
  if (const auto* negation = dyn_cast<UnaryOperator>(condition);
      negation && negation->getOpcode() == UO_LNot) {
    result = read_condition(negation->getSubExpr(), ast);
    result.negated = !result.negated;
  } else if (const auto* truth = dyn_cast<CXXBoolLiteralExpr>(condition)) {
    result.constant = truth->getValue();
  } else if (const auto* number = dyn_cast<IntegerLiteral>(condition)) {
    result.constant = number->getValue().getBoolValue();
  } else if (const VarDecl* variable = variable_of(condition)) {
    result.test = test_of(variable);
  } else if (const auto equality = as_equality(condition)) {
    equality->left->Profile(result.test, ast, /*Canonical=*/true);
    equality->right->Profile(result.test, ast, /*Canonical=*/true);
    result.negated = equality->negated;
  } else {
    condition->Profile(result.test, ast, /*Canonical=*/true);
  }
  return result;
}

const IfStmt* end_of_exhaustive_chain(const IfStmt* first, const ASTContext& ast) {
  std::optional<llvm::FoldingSetNodeID> subject;
  std::set<const EnumConstantDecl*> named;
  for (const IfStmt* link = first; link && link->getCond();
       link = dyn_cast_or_null<IfStmt>(link->getElse())) {
    const auto equality = as_equality(bare(link->getCond()));
    const auto* name = equality && !equality->negated ? dyn_cast<DeclRefExpr>(equality->right) : nullptr;
    const auto* value = name ? dyn_cast<EnumConstantDecl>(name->getDecl()) : nullptr;
    if (!value) return nullptr;
    llvm::FoldingSetNodeID tested;
    equality->left->Profile(tested, ast, /*Canonical=*/true);
    if (subject && *subject != tested) return nullptr;
    subject = tested;
    named.insert(value);
    const auto all = cast<EnumDecl>(value->getDeclContext())->enumerators();
    const bool exhaustive =
        llvm::all_of(all, [&](const EnumConstantDecl* other) { return named.count(other) != 0; });
    if (exhaustive) return named.size() > 1 ? link : nullptr;
  }
  return nullptr;
}

}  // namespace label_lint
