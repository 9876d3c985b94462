#include "frontend/parameters.hpp"

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"

namespace label_lint {
using namespace clang;
namespace {

const Expr* object_of(const CallExpr* call) {
  const Expr* callee = call->getCallee()->IgnoreParenImpCasts();
  const bool is_member = isa<MemberExpr, CXXDependentScopeMemberExpr>(callee);
  return is_member && !callee->children().empty() ? dyn_cast<Expr>(*callee->child_begin()) : nullptr;
}

/// Whether the function rewrites the string, or treats an empty one apart.
bool is_reworked(const VarDecl* text) {
  const auto* owner = dyn_cast_or_null<FunctionDecl>(text->getParentFunctionOrMethod());
  return !owner || contains(owner->getBody(), [&](const Stmt* statement) {
    const Expr* subject = nullptr;
    if (const auto* binary = dyn_cast<BinaryOperator>(statement); binary && binary->isAssignmentOp()) {
      subject = binary->getLHS();
    } else if (const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(statement)) {
      if (overloaded->isAssignmentOp()) subject = overloaded->getArg(0);
    } else if (const auto* call = dyn_cast<CallExpr>(statement)) {
      if (llvm::is_contained({"append", "assign", "insert", "push_back", "empty"}, callee_name(call)))
        subject = object_of(call);
    }
    return subject && variable_of(subject) == text;
  });
}

/// The expression that `outer` only moves or converts, or null.
const Expr* unwrapped(const Expr* outer) {
  if (const auto* pack = dyn_cast<PackExpansionExpr>(outer)) return pack->getPattern();
  if (const auto* cast = dyn_cast<ExplicitCastExpr>(outer)) return cast->getSubExpr();
  const Arguments arguments = arguments_of(outer);
  if (const auto* call = dyn_cast<CallExpr>(outer)) {
    const StringRef name = callee_name(call);
    if (name == "c_str" || name == "data" || isa_and_nonnull<CXXConversionDecl>(call->getDirectCallee()))
      return object_of(call);
    return (name == "move" || name == "forward") && arguments.size() == 1 ? arguments.front() : nullptr;
  }
  if (arguments.size() != 1) return nullptr;
  return isa<ParenListExpr, InitListExpr>(outer) || is_text(outer->getType()) ? arguments.front() : nullptr;
}

const Expr* callable_of(const CallExpr* call) {
  const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(call);
  return overloaded && overloaded->getOperator() == OO_Call ? call->getArg(0) : call->getCallee();
}

/// The containers, smart pointers and binders of the standard library keep a callable; its algorithms run it.
bool library_runs_callables(const FunctionDecl* function) {
  const StringRef name = identifier_of(function);
  if (top_namespace(function) != "std") return true;
  return !function->isCXXClassMember() && !name.starts_with("make_") &&
         !llvm::is_contained({"bind", "move", "forward", "ref", "cref", "swap", "exchange"}, name);
}

}  // namespace

const ParmVarDecl* source_of(const Expr* expression) {
  constexpr int max_steps = 16;
  for (int step = 0; expression && step < max_steps; ++step) {
    expression = bare(expression);
    const VarDecl* variable = variable_of(expression);
    if (!variable) {
      expression = unwrapped(expression);
      continue;
    }
    if (!variable->isLocalVarDeclOrParm() || (is_text(variable->getType()) && is_reworked(variable))) break;
    if (const auto* parameter = dyn_cast<ParmVarDecl>(variable))
      return isa<FunctionDecl>(parameter->getDeclContext()) ? parameter : nullptr;
    expression = variable->getInit();
  }
  return nullptr;
}

Parameter parameter_of(Unit& unit, const ParmVarDecl* parameter) {
  const auto* function = cast<FunctionDecl>(parameter->getDeclContext());
  const auto position = llvm::find(function->parameters(), parameter) - function->param_begin();
  return {unit.target(function).exact, static_cast<unsigned>(position)};
}

void record_launch_parameters(Unit& unit, const Expr* label, const Expr* kernel) {
  if (const ParmVarDecl* source = source_of(label))
    unit.facts.label_parameters.insert(parameter_of(unit, source));
  if (const ParmVarDecl* source = source_of(kernel))
    unit.facts.kernel_parameters.insert(parameter_of(unit, source));
  const LambdaExpr* lambda = kernel ? lambda_of(kernel) : nullptr;
  if (!lambda) return;
  // `f(i);` runs a kernel that was passed in. A View is indexed alike, but never as a statement.
  contains(lambda->getBody(), [&](const Stmt* parent) {
    if (!isa<CompoundStmt, ForStmt, IfStmt>(parent)) return false;
    const auto* branch = dyn_cast<IfStmt>(parent);
    const auto* loop = dyn_cast<ForStmt>(parent);
    for (const Stmt* child : parent->children()) {
      const auto* value = dyn_cast_or_null<Expr>(child);
      if (!value || (branch && value == branch->getCond()) || (loop && value == loop->getCond())) continue;
      const auto* call = dyn_cast<CallExpr>(bare(value));
      const ParmVarDecl* source = call ? source_of(callable_of(call)) : nullptr;
      if (source) unit.facts.kernel_parameters.insert(parameter_of(unit, source));
    }
    return false;
  });
}

bool Callbacks::invokes(const FunctionDecl* function, unsigned position) {
  if (!unit_.is_project(function)) return library_runs_callables(function);
  const FunctionDecl* definition = function->getDefinition();
  if (!definition || definition->getNumParams() == 0) return true;
  const ParmVarDecl* parameter = definition->getParamDecl(std::min(position, definition->getNumParams() - 1));
  if (const auto [known, is_new] = answers_.try_emplace(parameter, false); !is_new) return known->second;
  const bool answer = invokes(definition->getBody(), parameter);
  return answers_[parameter] = answer;
}

bool Callbacks::runs_argument(const CallExpr* call, unsigned position) {
  const Functions callees = callees_of(call);
  if (callees.empty()) {
    const StringRef name = callee_name(call);
    return !name.starts_with("push") && !name.starts_with("emplace") && name != "insert";
  }
  return llvm::any_of(callees, [&](const FunctionDecl* callee) { return invokes(callee, position); });
}

bool Callbacks::invokes(const Stmt* statement, const ParmVarDecl* parameter) {
  if (!statement || isa<LambdaExpr>(statement)) return false;
  if (const auto* call = dyn_cast<CallExpr>(statement)) {
    // The parameter itself, or a lambda that calls it.
    const auto leads_to_it = [&](const Expr* callable) {
      const LambdaExpr* lambda = lambda_of(callable);
      return lambda ? invokes(lambda->getBody(), parameter) : source_of(callable) == parameter;
    };
    if (leads_to_it(callable_of(call))) return true;
    const Arguments arguments = isa<CXXOperatorCallExpr>(call) ? Arguments() : arguments_of(call);
    for (const auto [position, argument] : llvm::enumerate(arguments)) {
      if (leads_to_it(argument) && runs_argument(call, position)) return true;
    }
  }
  return llvm::any_of(statement->children(), [&](const Stmt* child) { return invokes(child, parameter); });
}

}  // namespace label_lint
