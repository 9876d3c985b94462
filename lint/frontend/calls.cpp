#include "frontend/calls.hpp"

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

/// The lambda or the named function that `argument` hands over.
Functions callback_of(const Expr* argument) {
  if (const LambdaExpr* lambda = lambda_of(argument)) return {lambda->getCallOperator()};
  argument = bare(argument);
  if (const auto* address = dyn_cast<UnaryOperator>(argument)) argument = bare(address->getSubExpr());
  const auto* name = dyn_cast<DeclRefExpr>(argument);
  const auto* function = name ? dyn_cast<FunctionDecl>(name->getDecl()) : nullptr;
  return function ? Functions{function} : Functions();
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
    // A C function without a body here is some library's. Device functions launch nothing.
    const bool has_no_code = function->isTrivial() || function->isImplicit() || function->isDefaulted() ||
                             function->isExternC() || function->getBuiltinID() != 0;
    if (!function->hasBody() && (has_no_code || unit_.is_device_function(function))) continue;
    result.push_back(unit_.target(function));
    reached_.push_back(function);
  }
  return result;
}

void Calls::follow_dependent(Call& edge, const CallExpr* call) {
  const Expr* callee = call->getCallee()->IgnoreParenImpCasts();
  const Arguments arguments = arguments_of(call);
  Functions candidates = callees_of(call);
  if (const LambdaExpr* lambda = lambda_of(callee)) {
    candidates = {lambda->getCallOperator()};
  } else if (candidates.empty() && !isa<OverloadExpr>(callee)) {
    const DeclarationName call_operator = unit_.ast.DeclarationNames.getCXXOperatorName(OO_Call);
    candidates = viable(members_of(records_of(type_of(callee)), call_operator), arguments);
  }
  edge.kind = candidates.size() == 1 ? Call::Kind::direct : Call::Kind::candidates;
  edge.targets = targets(candidates);
  if (!candidates.empty() || edge.name.empty() || !call->isTypeDependent() || is_common_member(edge.name))
    return;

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
  if ((guesses.empty() && !is_librarys) || !edge.targets.empty()) edge.kind = Call::Kind::by_name;
}

void Calls::add(Function& caller, const Scope& scope, const Expr* expression, const Flow::Step& step) {
  const auto* call = dyn_cast<CallExpr>(expression);
  const FunctionDecl* callee = resolved_callee(expression);
  const Arguments arguments = arguments_of(expression);
  Call edge;
  edge.in_region = step.in_region;
  edge.in_initialiser = step.in_initialiser;
  if (call) edge.name = callee_name(call).str();
  if (callee) {
    edge.targets = targets(unit_.is_project(callee) ? Functions{callee} : through_library(callee));
    edge.is_virtual = dispatches(expression);
    if (edge.name.empty() && !edge.targets.empty()) edge.name = qualified_name(callee);
    // The call operator of a local std::function.
    const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(expression);
    if (overloaded && overloaded->getOperator() == OO_Call && edge.targets.empty()) {
      edge.targets = targets(callback_of(arguments.front()));
    }
  } else if (call) {
    follow_dependent(edge, call);
  } else if (step.made.initialiser) {
    const Functions constructors = constructors_of(step.made.type, arguments);
    edge.kind = constructors.size() == 1 ? Call::Kind::direct : Call::Kind::candidates;
    edge.targets = targets(constructors);
    if (!constructors.empty()) edge.name = qualified_name(constructors.front());
  }
  const auto locate = [&] {
    return scope.place(unit_, call                    ? callee_location(call)
                              : step.made.initialiser ? step.made.location
                                                      : expression->getBeginLoc());
  };
  if (!edge.targets.empty() || (edge.kind == Call::Kind::by_name && !scope.in_kernel)) {
    edge.where = locate();
    caller.calls.insert(edge);
  }

  // A callback is taken to run during the call. An instantiation for the lambda's own type shows exactly
  // when.
  if (!call || isa<CXXOperatorCallExpr>(call)) return;
  for (const Expr* argument : arguments) {
    const CXXRecordDecl* type = argument->getType()->getAsCXXRecordDecl();
    if (callee && callee->hasBody() && unit_.is_project(callee) && type && type->isLambda()) continue;
    Call callback = edge;
    callback.targets = targets(callback_of(argument));
    if (callback.targets.empty()) continue;
    callback.kind = callee ? Call::Kind::direct : Call::Kind::candidates;
    callback.where = locate();
    callback.receivers = edge.targets;
    callback.is_virtual = false;
    caller.calls.insert(std::move(callback));
  }
}

}  // namespace label_lint
