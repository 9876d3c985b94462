#include "frontend/wrapper_calls.hpp"

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"
#include "frontend/parameters.hpp"
#include "frontend/sites.hpp"
#include "frontend/strings.hpp"
#include "frontend/suggestions.hpp"

namespace label_lint {
using namespace clang;
namespace {

bool is_generic(const ParmVarDecl* parameter) {
  return parameter->isParameterPack() || isa<TemplateTypeParmType>(settle(parameter->getType()));
}

const FunctionDecl* as_written(const FunctionDecl* function) {
  const FunctionDecl* pattern = function->getTemplateInstantiationPattern(false);
  return pattern ? pattern : function;
}

/// How well the arguments' roles suit a candidate's strings: negative if they cannot.
int text_fit(const FunctionDecl* candidate, const Arguments& arguments) {
  int fit = 0;
  for (const auto [parameter, argument] : llvm::zip(candidate->parameters(), arguments)) {
    const Role role = role_of(argument);
    if (parameter->isParameterPack() || isa<PackExpansionExpr>(argument)) break;
    if (is_text(parameter->getType())) {
      if (role != Role::text && role != Role::unknown) return -1;
      fit += role == Role::text ? 1 : 0;
    } else if (role == Role::text && !is_generic(parameter) && !parameter->getType()->isDependentType()) {
      return -1;
    }
  }
  return fit;
}

/// The project's functions that `call` may go to, without those that its strings rule out.
Functions wrapper_candidates(Unit& unit, const CallExpr* call, const Arguments& arguments) {
  Functions candidates = callees_of(call);
  if (const LambdaExpr* lambda = lambda_of(call->getCallee())) candidates = {lambda->getCallOperator()};
  llvm::erase_if(candidates, [&](const FunctionDecl* candidate) {
    return !unit.is_project(candidate) || unit.is_device_function(candidate);
  });
  if (candidates.size() < 2) return candidates;
  int best = 0;
  for (const FunctionDecl* candidate : candidates) best = std::max(best, text_fit(candidate, arguments));
  llvm::erase_if(candidates, [&](const FunctionDecl* other) { return text_fit(other, arguments) < best; });
  return candidates;
}

std::vector<TextArgument> texts_of(Unit& unit, const Scope& scope, const CallExpr* call, const Site& site,
                                   const FunctionDecl* callee, const Arguments& arguments) {
  std::vector<TextArgument> texts;
  for (unsigned position = 0; position < callee->getNumParams(); ++position) {
    const ParmVarDecl* parameter = callee->getParamDecl(position);
    const bool omitted = position >= arguments.size();
    const Expr* value = omitted ? default_of(callee, position) : arguments[position];
    if (value && isa<PackExpansionExpr>(value)) break;
    if (!value || (!is_text(parameter->getType()) && role_of(value) != Role::text)) continue;
    TextArgument text{position, site.where, strings_of(value), false, omitted, std::nullopt};
    text.computed = !text.values.complete && value->isInstantiationDependent();
    if (!omitted) {
      text.where = scope.place(unit, value->getBeginLoc());
      text.slot = slot_of_blank(unit, site, value);
    } else if (position == arguments.size()) {
      text.slot = slot_at_end(unit, call, arguments);
    }
    texts.push_back(std::move(text));
  }
  return texts;
}

/// The position at which `longer` takes a string that `shorter` lacks, if they agree in the first `count`
/// parameters otherwise.
std::optional<unsigned> extra_text(const FunctionDecl* shorter, const FunctionDecl* longer, unsigned count) {
  if (shorter->getNumParams() < count || longer->getNumParams() <= count ||
      longer->getMinRequiredArguments() > count + 1) {
    return std::nullopt;
  }
  std::optional<unsigned> extra;
  for (unsigned position = 0; position <= count; ++position) {
    const ParmVarDecl* theirs = longer->getParamDecl(position);
    const unsigned own = extra ? position - 1 : position;
    const ParmVarDecl* ours = own < count ? shorter->getParamDecl(own) : nullptr;
    const bool agree = ours && ((is_generic(ours) && is_generic(theirs)) ||
                                settle(ours->getType()) == settle(theirs->getType()) ||
                                (!records_of(ours->getType()).empty() &&
                                 records_of(ours->getType()) == records_of(theirs->getType())));
    if (agree) continue;
    if (extra || !is_text(theirs->getType())) return std::nullopt;
    extra = position;
  }
  return extra;
}

Functions overloads_of(const FunctionDecl* function) {
  Functions overloads;
  for (const NamedDecl* found :
       function->getDeclContext()->getRedeclContext()->lookup(function->getDeclName())) {
    if (const FunctionDecl* other = found->getAsFunction(); other && !other->isDeleted())
      overloads.push_back(other);
  }
  return overloads;
}

std::vector<LongerOverload> longer_overloads(Unit& unit, const CallExpr* call, const FunctionDecl* callee,
                                             const Arguments& arguments) {
  std::vector<LongerOverload> found;
  if (has_pack(arguments)) return found;
  for (const FunctionDecl* other : overloads_of(callee)) {
    const auto position = extra_text(as_written(callee), as_written(other), arguments.size());
    if (!position) continue;
    LongerOverload longer{unit.target(other), *position, std::nullopt};
    const bool is_declared =
        other->isCXXClassMember() ||
        unit.sources.isBeforeInTranslationUnit(other->getFirstDecl()->getLocation(), call->getBeginLoc());
    if (is_declared && other->getAccess() == callee->getAccess()) {
      longer.slot = *position < arguments.size() ? slot_before(unit, call, arguments[*position])
                                                 : slot_at_end(unit, call, arguments);
    }
    found.push_back(std::move(longer));
  }
  return found;
}

bool takes_text(const FunctionDecl* function) {
  return llvm::any_of(function->parameters(),
                      [](const ParmVarDecl* parameter) { return is_text(parameter->getType()); });
}

void record_forwards(Unit& unit, const Functions& candidates, const Arguments& arguments) {
  for (const auto [position, argument] : llvm::enumerate(arguments)) {
    const ParmVarDecl* source = source_of(argument);
    if (!source) continue;
    const bool passes_text = is_text(source->getType());
    if (!passes_text && !is_generic(source) && role_of(argument) != Role::functor) continue;
    for (const FunctionDecl* callee : candidates) {
      unit.facts.forwards.insert(
          {parameter_of(unit, source), unit.target(callee), static_cast<unsigned>(position), passes_text});
    }
  }
}

}  // namespace

void record_wrapper_call(Unit& unit, const Scope& scope, const CallExpr* call,
                         std::optional<Site> configured) {
  Arguments arguments = arguments_of(call);
  if (const auto* overloaded = dyn_cast<CXXOperatorCallExpr>(call)) {
    if (overloaded->getOperator() != OO_Call || !lambda_of(arguments.front())) return;
    arguments.erase(arguments.begin());
  }
  const Functions candidates = wrapper_candidates(unit, call, arguments);
  if (candidates.empty()) {
    if (configured) unit.facts.add(std::move(*configured));
    return;
  }
  record_forwards(unit, candidates, arguments);
  const bool may_take_label =
      llvm::any_of(arguments, [](const Expr* argument) { return role_of(argument) == Role::text; }) ||
      llvm::any_of(overloads_of(candidates.front()), takes_text);
  if (!configured && (!may_take_label || scope.in_kernel)) return;

  WrapperCall result;
  result.configured = configured.has_value();
  if (configured) {
    result.site = std::move(*configured);
  } else {
    const Expr* object = isa<CXXOperatorCallExpr>(call) ? call->getArg(0) : call->getCallee();
    const VarDecl* lambda = variable_of(object);
    result.site = start_site(
        unit, scope, Site::Kind::kokkos_launch, lambda ? object->getBeginLoc() : callee_location(call),
        lambda ? lambda->getNameAsString() : qualified_name(candidates.front()), arguments);
    result.site.resolved = call->getDirectCallee() != nullptr;
    name_kernel(unit, scope, call, result.site.suggestion);
  }
  if (const auto* caller = dyn_cast<FunctionDecl>(scope.decl)) result.caller = unit.target(caller).exact;
  result.passes_functor =
      llvm::any_of(arguments, [](const Expr* argument) { return role_of(argument) == Role::functor; });
  const Wrapper* wrapper = wrapper_of(unit.config, call, Wrapper::Kind::launch);
  for (const FunctionDecl* callee : candidates) {
    Overload overload{unit.target(callee), unit.spelling(as_written(callee)->getLocation()),
                      texts_of(unit, scope, call, result.site, callee, arguments),
                      longer_overloads(unit, call, callee, arguments)};
    if (const auto parameters = as_written(callee)->parameters(); wrapper) {
      const ParmVarDecl* label =
          wrapper->label_argument <= parameters.size() ? parameters[wrapper->label_argument - 1] : nullptr;
      overload.fits_configuration = (label && (is_text(label->getType()) || is_generic(label))) ||
                                    (!parameters.empty() && parameters.back()->isParameterPack());
    }
    result.overloads.push_back(std::move(overload));
  }
  unit.facts.wrapper_calls.push_back(std::move(result));
}

}  // namespace label_lint
