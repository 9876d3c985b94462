#include "frontend/calls.hpp"

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"

namespace label_lint {
using namespace clang;
namespace {

/// What a template asks of a View, an execution space, a matrix or a container. None of it is a launch of
/// the project's.
bool is_common_member(StringRef name) {
  return llvm::is_contained({"extent",    "extent_int",   "size",
                             "span",      "stride",       "data",
                             "label",     "rank",         "layout",
                             "empty",     "begin",        "end",
                             "front",     "back",         "at",
                             "get",       "c_str",        "str",
                             "fence",     "name",         "concurrency",
                             "numRows",   "numCols",      "nnz",
                             "zero",      "one",          "abs",
                             "min",       "max",          "epsilon",
                             "real",      "imag",         "conj",
                             "push_back", "reserve",      "clear",
                             "use_count", "is_allocated", "span_is_contiguous",
                             "access",    "stride_0",     "stride_1"},
                            name);
}

const FunctionDecl* resolved_callee(const Stmt* statement) {
  if (const auto* call = dyn_cast<CallExpr>(statement)) return call->getDirectCallee();
  if (const auto* made = dyn_cast<CXXConstructExpr>(statement)) return made->getConstructor();
  if (const auto* inherited = dyn_cast<CXXInheritedCtorInitExpr>(statement))
    return inherited->getConstructor();
  return nullptr;
}

bool dispatches(const Expr* expression) {
  const auto* method = dyn_cast_or_null<CXXMethodDecl>(resolved_callee(expression));
  if (!method || !method->isVirtual()) return false;
  const auto* call = dyn_cast<CXXMemberCallExpr>(expression);
  const auto* member = call ? dyn_cast<MemberExpr>(call->getCallee()->IgnoreParens()) : nullptr;
  return !member || !member->hasQualifier();
}

Functions constructors_of(QualType type, const Arguments& arguments) {
  std::vector<const NamedDecl*> constructors;
  for (const CXXRecordDecl* record : records_of(type)) {
    for (const Decl* member : record->decls()) {
      if (isa_and_nonnull<CXXConstructorDecl>(member->getAsFunction()))
        constructors.push_back(cast<NamedDecl>(member));
    }
  }
  // Making an object from another of its class is a copy, whichever constructors take one argument.
  if (arguments.size() == 1 && records_of(type_of(arguments.front())) == records_of(type)) return {};
  return viable(constructors, arguments);
}

/// Lookup finds every operator of a name. One for a class of the project's is meant only by an operand of
/// that class.
bool suits_operands(Unit& unit, const FunctionDecl* candidate, const Arguments& operands) {
  if (candidate->isCXXClassMember()) return true;
  return llvm::all_of(llvm::zip(candidate->parameters(), operands), [&](const auto& pair) {
    const Records wanted = records_of(std::get<0>(pair)->getType());
    const Records given = records_of(type_of(std::get<1>(pair)));
    return wanted.empty() || !unit.is_project(wanted.front()) ||
           (!given.empty() && qualified_name(wanted.front()) == qualified_name(given.front()));
  });
}

void note_resemblance(Call& edge, const FunctionDecl* callee) {
  if (!callee->getIdentifier() || !callee->getReturnType()->isVoidType()) return;
  edge.resembles_push = callee->getNumParams() > 0 && is_text(callee->getParamDecl(0)->getType());
  edge.resembles_pop = callee->getNumParams() == 0 || (edge.resembles_push && callee->getNumParams() == 1);
}

}  // namespace

void Calls::index(const FunctionDecl* function) {
  if (function->getIdentifier() && function->isFirstDecl()) by_name_[function->getName()].push_back(function);
}

// `std::make_unique`, `emplace_back` and the algorithms call back into the project.
Functions Calls::through_library(const FunctionDecl* function) {
  if (const auto [known, is_new] = library_.try_emplace(function); !is_new) return known->second;
  Functions found;
  const auto visit = [&](const Stmt* statement) {
    const FunctionDecl* callee = resolved_callee(statement);
    if (!callee) return false;
    for (const FunctionDecl* next : unit_.is_project(callee) ? Functions{callee} : through_library(callee)) {
      if (!llvm::is_contained(found, next)) found.push_back(next);
    }
    return false;
  };
  const StringRef library = top_namespace(function);
  const FunctionDecl* definition = function->getDefinition();
  if (definition && function->isTemplateInstantiation() && (library == "std" || library == "__gnu_cxx")) {
    contains(definition->getBody(), visit);
    if (const auto* constructor = dyn_cast<CXXConstructorDecl>(definition)) {
      for (const CXXCtorInitializer* item : constructor->inits()) contains(item->getInit(), visit);
    }
  }
  return library_[function] = found;
}

std::vector<Target> Calls::targets(const Functions& functions) {
  std::vector<Target> result;
  for (const FunctionDecl* function : functions) {
    if (!unit_.is_project(function)) continue;
    // A C function without a body here is some library's. Device functions and error handlers launch nothing.
    const bool has_no_code = function->isTrivial() || function->isImplicit() || function->isDefaulted() ||
                             function->isExternC() || function->getBuiltinID() != 0 || function->isNoReturn();
    const bool is_dependencys = !unit_.is_own(function) && !function->getTemplateInstantiationPattern();
    if (!function->hasBody() && is_dependencys && !function->isVirtualAsWritten()) continue;
    if (!function->hasBody() && (has_no_code || unit_.is_device_function(function))) continue;
    result.push_back(unit_.target(function));
    reached_.push_back(function);
  }
  return result;
}

void Calls::follow_dependent(Call& edge, const CallExpr* call, bool is_statement) {
  const Expr* callee = call->getCallee()->IgnoreParenImpCasts();
  const Arguments arguments = arguments_of(call);
  Functions candidates = callees_of(call);
  if (const LambdaExpr* lambda = lambda_of(callee)) {
    candidates = {lambda->getCallOperator()};
  } else if (candidates.empty() && !isa<OverloadExpr>(callee)) {
    const DeclarationName call_operator = unit_.ast.DeclarationNames.getCXXOperatorName(OO_Call);
    candidates = viable(members_of(records_of(type_of(callee)), call_operator), arguments);
  }
  const bool is_operator = isa<CXXOperatorCallExpr>(call);
  if (is_operator)
    llvm::erase_if(candidates, [&](const FunctionDecl* f) { return !suits_operands(unit_, f, arguments); });
  edge.kind = candidates.size() == 1 && !is_operator ? Call::Kind::direct : Call::Kind::candidates;
  edge.targets = targets(candidates);
  if (!candidates.empty()) {
    edge.name = qualified_name(candidates.front());
    if (candidates.size() == 1) note_resemblance(edge, candidates.front());
    return;
  }
  if (edge.name.empty() || !call->isTypeDependent() || is_common_member(edge.name)) return;

  // A callable object that the caller supplies is the caller's code, and a library's class is the library's.
  if (llvm::any_of(declarations_of(callee), llvm::IsaPred<VarDecl, FieldDecl>)) return;
  const Records owners = owners_of(callee);
  if (!owners.empty() && !unit_.is_project(owners.front())) return;
  Functions guesses = viable(by_name_.lookup(edge.name), arguments);
  llvm::erase_if(guesses, [&](const FunctionDecl* guess) {
    return guess->isCXXClassMember() == isa<UnresolvedLookupExpr>(callee);
  });
  edge.targets = targets(guesses);
  const bool is_librarys = isa<UnresolvedLookupExpr>(callee) &&
                           (unit_.find("Kokkos::" + edge.name) || unit_.find("std::" + edge.name));
  // A name that the project does not have, called for its value, is an accessor of the caller's type.
  if ((guesses.empty() && !is_librarys && is_statement) || !edge.targets.empty())
    edge.kind = Call::Kind::by_name;
}

void Calls::add(Body& caller, const Scope& scope, const Expr* expression, const Flow::Event& event) {
  const auto* call = dyn_cast<CallExpr>(expression);
  const FunctionDecl* callee = resolved_callee(expression);
  const Arguments arguments = arguments_of(expression);
  if (event.in_throw && !(callee && callee->hasBody())) return;
  Call edge;
  edge.step = event.step;
  edge.in_initialiser = event.in_initialiser;
  if (call) edge.name = callee_name(call).str();
  if (callee) {
    const Functions callees = unit_.is_project(callee) ? Functions{callee} : through_library(callee);
    edge.targets = targets(callees);
    edge.is_virtual = dispatches(expression);
    if (!edge.targets.empty()) {
      edge.name = qualified_name(reached_.back());
      note_resemblance(edge, callee);
    }
    // The call operator of a local std::function.
    const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(expression);
    if (overloaded && overloaded->getOperator() == OO_Call && edge.targets.empty()) {
      if (const LambdaExpr* lambda = lambda_of(arguments.front()))
        edge.targets = targets({lambda->getCallOperator()});
    }
  } else if (call) {
    follow_dependent(edge, call, event.is_statement);
  } else if (event.made.initialiser) {
    const Functions constructors = constructors_of(event.made.type, arguments);
    edge.kind = constructors.size() == 1 ? Call::Kind::direct : Call::Kind::candidates;
    edge.targets = targets(constructors);
    if (!constructors.empty()) edge.name = qualified_name(constructors.front());
  }
  const bool is_edge = !edge.targets.empty() || (edge.kind == Call::Kind::by_name && !scope.in_kernel);
  const bool has_callback = call && !isa<CXXOperatorCallExpr>(call) && llvm::any_of(arguments, lambda_of);
  if (!is_edge && !has_callback) return;

  const SourceLocation written = call                     ? callee_location(call)
                                 : event.made.initialiser ? event.made.location
                                                          : expression->getBeginLoc();
  // A base or member that is initialised implicitly has no place of its own.
  edge.where = scope.place(unit_, written.isValid() ? written : scope.decl->getLocation());
  edge.passes_name = call && passes_name(call);
  if (is_edge) caller.calls.push_back(edge);
  if (has_callback) add_callbacks(caller, edge, call);
}

// A lambda runs during the call, unless the callee only stores it. An instantiation for the lambda's own type
// shows exactly when. A named function is never a callback: taking its address is no call.
void Calls::add_callbacks(Body& caller, const Call& edge, const CallExpr* call) {
  const FunctionDecl* callee = call->getDirectCallee();
  const Arguments arguments = arguments_of(call);
  for (const auto [position, argument] : llvm::enumerate(arguments)) {
    const LambdaExpr* lambda = lambda_of(argument);
    const CXXRecordDecl* type = argument->getType()->getAsCXXRecordDecl();
    const bool is_instantiated =
        callee && callee->hasBody() && unit_.is_project(callee) && type && type->isLambda();
    if (!lambda || is_instantiated || !callbacks_.runs_argument(call, position)) continue;
    Call callback;
    callback.kind = callee ? Call::Kind::direct : Call::Kind::candidates;
    callback.where = edge.where;
    callback.name = edge.name;
    callback.targets = targets({lambda->getCallOperator()});
    callback.receivers = edge.targets;
    callback.callback_position = position;
    callback.step = edge.step;
    callback.in_initialiser = edge.in_initialiser;
    if (!callback.targets.empty()) caller.calls.push_back(std::move(callback));
  }
}

}  // namespace label_lint
