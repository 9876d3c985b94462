#include "frontend/strings.hpp"

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"

namespace label_lint {
using namespace clang;
namespace {

constexpr size_t max_values = 256;

Strings either(Strings a, Strings b) {
  a.known.merge(b.known);
  a.complete &= b.complete;
  return a;
}

Strings joined(const Strings& heads, const Strings& tails) {
  if (heads.known.size() * tails.known.size() > max_values) return {};
  Strings result{{}, heads.complete && tails.complete};
  for (const std::string& head : heads.known) {
    for (const std::string& tail : tails.known) result.known.insert(head + tail);
  }
  return result;
}

/// Whether a statement under `root` may write to `variable`. Clang converts a read to a const or to a value;
/// in a dependent call it does not, so there only Kokkos' own functions are trusted.
bool may_change(const VarDecl* variable, const Stmt* root) {
  return contains(root, [&](const Stmt* parent) {
    if (isa<ImplicitCastExpr, LambdaExpr>(parent)) return false;
    const auto* call = dyn_cast<CallExpr>(parent);
    if (call && (callee_name(call).contains("parallel_") || callee_name(call) == "pushRegion")) return false;
    return llvm::any_of(parent->children(), [&](const Stmt* child) {
      const auto* name = dyn_cast_or_null<DeclRefExpr>(child);
      return name && name->getDecl() == variable;
    });
  });
}

const Expr* fixed_value(const NamedDecl* named) {
  const auto* variable = dyn_cast<VarDecl>(named);
  if (!variable || isa<ParmVarDecl>(variable)) return nullptr;
  if (!variable->getType().getNonReferenceType().isConstant(variable->getASTContext())) {
    const auto* owner = dyn_cast_or_null<FunctionDecl>(variable->getParentFunctionOrMethod());
    if (!owner || variable->getType()->isReferenceType() || variable->getType()->isArrayType() ||
        may_change(variable, owner->getBody())) {
      return nullptr;
    }
  }
  if (const Expr* start = variable->getAnyInitializer()) return start;
  const VarDecl* pattern = variable->getTemplateInstantiationPattern();
  return pattern ? pattern->getAnyInitializer() : nullptr;
}

class Evaluator {
 public:
  Strings evaluate(const Expr* expression) {
    if (!expression || ++steps_ > 500) return {};
    expression = bare(expression);
    if (const auto* literal = dyn_cast<StringLiteral>(expression)) {
      return literal->getCharByteWidth() == 1 ? Strings{{literal->getString().str()}, true} : Strings{};
    }
    if (const auto* letter = dyn_cast<CharacterLiteral>(expression)) {
      return {{std::string(1, static_cast<char>(letter->getValue()))}, true};
    }
    if (const auto* omitted = dyn_cast<CXXDefaultArgExpr>(expression)) return evaluate(omitted->getExpr());
    if (const auto* converted = dyn_cast<ExplicitCastExpr>(expression))
      return evaluate(converted->getSubExpr());
    if (const auto* choice = dyn_cast<ConditionalOperator>(expression)) {
      return either(evaluate(choice->getTrueExpr()), evaluate(choice->getFalseExpr()));
    }
    if (const auto* sum = dyn_cast<BinaryOperator>(expression); sum && sum->getOpcode() == BO_Add) {
      return joined(evaluate(sum->getLHS()), evaluate(sum->getRHS()));
    }
    if (const auto* element = dyn_cast<ArraySubscriptExpr>(expression))
      return any_element(element->getBase());
    if (const auto* call = dyn_cast<CallExpr>(expression)) return result(call);
    if (isa<CXXConstructExpr, CXXUnresolvedConstructExpr, ParenListExpr, InitListExpr>(expression)) {
      return constructed(expression);
    }
    // Specialisations of a trait may differ, and only an instantiation says which one is meant.
    const auto named = declarations_of(expression);
    return named.size() == 1 ? evaluate(fixed_value(named.front())) : Strings{};
  }

 private:
  Strings constructed(const Expr* made) {
    const bool typed = !isa<ParenListExpr, InitListExpr>(made);
    if (typed && role_of(made) != Role::text) return {};
    const Arguments arguments = arguments_of(made);
    if (arguments.empty()) return {{""}, true};
    return arguments.size() == 1 ? evaluate(arguments.front()) : Strings{};
  }

  Strings any_element(const Expr* array) {
    const auto named = declarations_of(array);
    const Expr* start = named.size() == 1 ? fixed_value(named.front()) : nullptr;
    if (!start || !isa<InitListExpr>(bare(start))) return {};
    Strings all{{}, true};
    for (const Expr* element : arguments_of(bare(start))) all = either(all, evaluate(element));
    // A table may hold blanks that no index reaches.
    if (all.known.size() > 1) all.known.erase("");
    return all;
  }

  Strings result(const CallExpr* call) {
    if (const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(call)) {
      if (overloaded->getOperator() != OO_Plus || call->getNumArgs() != 2) return {};
      return joined(evaluate(call->getArg(0)), evaluate(call->getArg(1)));
    }
    if (callee_name(call) == "c_str" || callee_name(call) == "data") {
      const Expr* callee = call->getCallee()->IgnoreParenImpCasts();
      if (callee->child_begin() != callee->child_end())
        return evaluate(dyn_cast<Expr>(*callee->child_begin()));
    }
    if (const auto* literal = dyn_cast<UserDefinedLiteral>(call)) {
      const bool standard = literal->getDirectCallee() && top_namespace(literal->getDirectCallee()) == "std";
      return standard && call->getNumArgs() > 0 ? evaluate(call->getArg(0)) : Strings{};
    }
    const Functions callees = callees_of(call);
    if (callees.size() != 1 || top_namespace(callees.front()) == "std" ||
        callees.front()->isVirtualAsWritten()) {
      return {};
    }
    const auto* body = dyn_cast_or_null<CompoundStmt>(callees.front()->getBody());
    if (!body || body->body_empty() || !isa<ReturnStmt>(body->body_back())) return {};
    const bool only_returns = llvm::all_of(llvm::drop_end(body->body()), llvm::IsaPred<DeclStmt>);
    return only_returns ? evaluate(cast<ReturnStmt>(body->body_back())->getRetValue()) : Strings{};
  }

  int steps_ = 0;
};

}  // namespace

Strings strings_of(const Expr* expression) { return Evaluator().evaluate(expression); }

Strings record_label(Unit& unit, const Scope& scope, Label::Kind kind, const Expr* label,
                     const Location& owner) {
  Strings values = strings_of(label);
  const SourceLocation start = label->getBeginLoc();
  const Location where = start.isValid() ? scope.place(unit, start) : owner;
  if (!unit.is_reported(where)) return values;
  for (const std::string& value : values.known) {
    if (!value.empty() || kind == Label::Kind::region)
      unit.facts.labels.insert({kind, where, value, owner, scope.name});
  }
  return values;
}

}  // namespace label_lint
