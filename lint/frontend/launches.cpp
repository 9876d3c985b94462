#include "frontend/launches.hpp"

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"
#include "frontend/sites.hpp"

namespace label_lint {
using namespace clang;
namespace {

enum class Owner { library, someone_else, unsure };

bool mentions(const Arguments& arguments, StringRef library) {
  return llvm::any_of(arguments, [&](const Expr* argument) {
    const Records records = records_of(type_of(argument));
    return records.empty()
               ? library == "Kokkos" && role_of(argument) <= Role::policy && role_of(argument) != Role::text
               : top_namespace(records.front()) == library;
  });
}

/// Whose function `call` calls. Argument-dependent lookup may yet add the library's to the candidates.
Owner owner_of(const CallExpr* call, StringRef library) {
  const Expr* callee = call->getCallee()->IgnoreParenImpCasts();
  const auto candidates = declarations_of(callee);
  const size_t ours = llvm::count_if(candidates, [&](const NamedDecl* candidate) {
    const StringRef space = identifier_of(dyn_cast<NamespaceDecl>(candidate->getDeclContext()));
    const bool is_member = candidate->isCXXClassMember();
    return top_namespace(candidate) == library && space != "Impl" &&
           is_member == callee_name(call).starts_with("then_");
  });
  if (ours > 0) return ours == candidates.size() ? Owner::library : Owner::unsure;
  if (callee_name(call).starts_with("then_"))
    return candidates.empty() ? Owner::library : Owner::someone_else;
  const auto* lookup = dyn_cast<UnresolvedLookupExpr>(callee);
  if (!lookup || !lookup->requiresADL()) return Owner::someone_else;
  const bool has_rival = !callees_of(call).empty();
  if (mentions(arguments_of(call), library)) return has_rival ? Owner::unsure : Owner::library;
  return has_rival || library != "Kokkos" ? Owner::someone_else : Owner::unsure;
}

/// Kokkos 3 also takes the label after the functor, in `parallel_for` and `parallel_scan`.
bool takes_label_last(const CallExpr* call) {
  if (callee_name(call) != "parallel_for" && callee_name(call) != "parallel_scan") return false;
  const auto candidates = declarations_of(call->getCallee());
  return candidates.empty() || llvm::any_of(candidates, [](const NamedDecl* candidate) {
           const FunctionDecl* function = candidate->getAsFunction();
           return function && function->getNumParams() > 2 &&
                  llvm::any_of(function->parameters().drop_front(2), [](const ParmVarDecl* parameter) {
                    const Records records = records_of(parameter->getType());
                    return !records.empty() && identifier_of(records.front()) == "basic_string";
                  });
         });
}

struct Reading {
  Verdict verdict = Verdict::undecided;
  const Expr* label = nullptr;
};

/// What follows the functor of a launch whose first argument is no label.
Reading read_tail(const CallExpr* call, const Arguments& arguments) {
  if (arguments.size() < 3 && !has_pack(arguments)) return {Verdict::missing};
  if (!takes_label_last(call)) return {Verdict::missing};
  if (has_pack(arguments)) return {};
  const Expr* last = arguments.back();
  const Role role = role_of(last);
  const bool must_be_label = arguments.size() == (callee_name(call) == "parallel_for" ? 3 : 4);
  if (role == Role::text || must_be_label) return {Verdict::labelled, last};
  if (role != Role::unknown) return {Verdict::missing};
  // A scan writes its total, so that is neither const nor a copy of the caller's value.
  const VarDecl* variable = variable_of(last);
  if (!variable) return {};
  if (variable->getType().getNonReferenceType().isConstQualified()) return {Verdict::labelled, last};
  const bool is_total = !isa<ParmVarDecl>(variable) || variable->getType()->isLValueReferenceType();
  return {is_total ? Verdict::missing : Verdict::undecided};
}

/// Reads ([label,] policy, functor, results...) from the arguments' roles and, failing that, their number.
Reading read_arguments(const Scope& scope, const CallExpr* call, const Arguments& arguments) {
  const auto role = [&](size_t i) { return i < arguments.size() ? role_of(arguments[i]) : Role::unknown; };
  const auto is_range = [](Role r) { return r == Role::policy || r == Role::number; };
  const Role first = role(0);
  const Role second = role(1);
  const Role third = role(2);
  if (first == Role::nested_range) return {Verdict::nested};
  if (first == Role::text) return {Verdict::labelled, arguments.front()};
  if (scope.in_kernel && !is_range(first) && !is_range(second)) return {Verdict::nested};
  if (arguments.empty() || isa<PackExpansionExpr>(arguments.front())) return {};
  if (first != Role::unknown || second == Role::functor) return read_tail(call, arguments);
  if (is_range(second) || third == Role::functor) return {Verdict::labelled, arguments.front()};
  if (has_pack(arguments)) return {};
  if (arguments.size() == 2 || third == Role::number || third == Role::result ||
      role_of(arguments.back()) == Role::text) {
    return read_tail(call, arguments);
  }
  const StringRef name = callee_name(call);
  const size_t most = name.ends_with("_for") ? 3 : 4;
  if (arguments.size() == most && name != "parallel_reduce") return {Verdict::labelled, arguments.front()};
  if (name == "then_parallel_reduce") return {Verdict::missing};
  // A local variable that is declared without a value, and passed third, can only be a result.
  const VarDecl* variable = variable_of(arguments[std::min<size_t>(2, arguments.size() - 1)]);
  const bool is_result = variable && variable->isLocalVarDecl() && !variable->getInit();
  return {is_result ? Verdict::missing : Verdict::undecided};
}

/// The policy's work tag: the one template argument that is an empty class of the project.
StringRef work_tag(Unit& unit, const Expr* policy) {
  for (const QualType part : type_arguments(type_of(policy))) {
    const Records records = records_of(part);
    if (!records.empty() && unit.is_project(records.front()) &&
        (!records.front()->hasDefinition() || records.front()->isEmpty())) {
      return identifier_of(records.front());
    }
  }
  return {};
}

/// The last parts of a suggested label: the functor and the work tag, else the kind of launch.
std::string kernel_name(Unit& unit, const Scope& scope, const CallExpr* call) {
  std::string name;
  StringRef tag;
  for (const Expr* argument : arguments_of(call)) {
    const Role role = role_of(argument);
    if (role == Role::policy) tag = work_tag(unit, argument);
    if (role != Role::functor || !name.empty()) continue;
    const Records records = records_of(type_of(argument));
    if (lambda_of(argument)) {
      name = identifier_of(variable_of(argument)).str();
    } else if (!records.empty() && !records.front()->Encloses(scope.decl->getDeclContext())) {
      name = identifier_of(records.front()).str();
    }
  }
  if (!tag.empty()) name += (name.empty() ? "" : "::") + tag.str();
  const StringRef callee = callee_name(call);
  return name.empty() ? callee.substr(callee.rfind('_') + 1).str() : name;
}

void read_kokkos_launch(Unit& unit, const Scope& scope, Site& site, const CallExpr* call) {
  const Arguments arguments = arguments_of(call);
  const Reading reading = read_arguments(scope, call, arguments);
  site.verdict = reading.verdict;
  if (reading.label) {
    judge_label(unit, scope, site, reading.label);
  } else if (reading.verdict == Verdict::missing) {
    site.slot = slot_before(unit, call, arguments.front());
  }
}

void read_raja_launch(Unit& unit, const Scope& scope, Site& site, const CallExpr* call) {
  const Arguments arguments = arguments_of(call);
  if (arguments.empty()) return;
  const auto is_name = [](StringRef name) { return name == "Name" || name == "KernelName"; };
  bool may_be_named = has_pack(arguments);
  for (const Expr* argument : llvm::drop_end(arguments)) {
    const auto* maker = dyn_cast<CallExpr>(bare(argument));
    const Records records = records_of(type_of(argument));
    if (maker && is_name(callee_name(maker)) && maker->getNumArgs() == 1) {
      judge_label(unit, scope, site, maker->getArg(0));
      return;
    }
    // Before RAJA 2025, `launch` takes a plain string.
    const Role role = role_of(argument);
    if (role == Role::text || (!records.empty() && is_name(identifier_of(records.front())))) {
      judge_label(unit, scope, site, argument);
      return;
    }
    may_be_named |= role == Role::unknown && argument != arguments.front() && argument->isTypeDependent();
  }
  // A loop inside a kernel is timed as part of that kernel.
  if (scope.in_kernel) site.verdict = Verdict::nested;
  if (may_be_named || scope.in_kernel) return;
  site.verdict = Verdict::missing;
  // RAJA's index sets and multi-policies, among others, have overloads with no room for a name.
  const bool has_room = llvm::any_of(callees_of(call), [](const FunctionDecl* callee) {
    const FunctionDecl* pattern = callee->getTemplateInstantiationPattern(false);
    return (pattern ? pattern : callee)->parameters().back()->isParameterPack();
  });
  if (has_room && unit.find("RAJA::Name")) site.slot = slot_before(unit, call, arguments.back());
  if (site.slot) site.slot = LabelSlot{site.slot->span, "RAJA::Name(", ")" + site.slot->after};
}

}  // namespace

bool is_launch_name(StringRef name) {
  name.consume_front("then_");
  return name == "parallel_for" || name == "parallel_reduce" || name == "parallel_scan";
}

std::optional<Site> find_launch(Unit& unit, const Scope& scope, const CallExpr* call) {
  const StringRef name = callee_name(call);
  const Wrapper* wrapper = wrapper_of(unit.config, call, Wrapper::Kind::launch);
  const bool raja = !wrapper && (name == "forall" || name == "launch");
  if (!wrapper && !raja && !is_launch_name(name)) return std::nullopt;
  const Owner owner = wrapper ? Owner::library : owner_of(call, raja ? "RAJA" : "Kokkos");
  if (owner == Owner::someone_else && !(scope.instantiated && call->getDirectCallee())) return std::nullopt;

  const std::string prefix = raja ? "RAJA::" : name.starts_with("then_") ? "" : "Kokkos::";
  Site site =
      start_site(unit, scope, raja ? Site::Kind::raja_launch : Site::Kind::kokkos_launch,
                 callee_location(call), wrapper ? wrapper->name : prefix + name.str(), arguments_of(call));
  site.resolved = call->getDirectCallee() != nullptr;
  if (owner == Owner::someone_else) {
    site.verdict = Verdict::foreign;
  } else if (wrapper) {
    judge_wrapper(unit, scope, site, call, *wrapper);
  } else if (raja) {
    read_raja_launch(unit, scope, site, call);
  } else {
    read_kokkos_launch(unit, scope, site, call);
  }
  if (owner == Owner::unsure && site.verdict == Verdict::missing) site.verdict = Verdict::undecided;
  // A configured wrapper passes on what its callers give it, and they are checked.
  if (scope.in_wrapper &&
      (site.verdict == Verdict::undecided || (site.verdict == Verdict::missing && scope.instantiated))) {
    site.verdict = Verdict::labelled;
    site.resolved = false;
  }
  if (site.verdict != Verdict::missing) return site;

  site.suggestion += "::" + kernel_name(unit, scope, call);
  const auto* function = dyn_cast<FunctionDecl>(scope.decl);
  if (scope.instantiated && function && function->getPointOfInstantiation().isValid()) {
    site.notes.push_back({unit.locate(function->getPointOfInstantiation()), "instantiated from here"});
  }
  return site;
}

Functions kernels_of(Unit& unit, const CallExpr* launch) {
  for (const Expr* argument : arguments_of(launch)) {
    if (const LambdaExpr* lambda = lambda_of(argument)) return {lambda->getCallOperator()};
    if (role_of(argument) != Role::functor) continue;
    const Records records = records_of(type_of(argument));
    Functions kernels;
    for (const NamedDecl* member :
         members_of(records, unit.ast.DeclarationNames.getCXXOperatorName(OO_Call))) {
      // A class may launch itself from another call operator. Kokkos calls only const ones.
      const auto* method = dyn_cast_or_null<CXXMethodDecl>(member->getAsFunction());
      if (!method || !method->isConst() || method->getNumParams() == 0 || !unit.is_project(method)) continue;
      kernels.push_back(method);
    }
    const auto is_marked = [&](const FunctionDecl* kernel) { return unit.is_device_function(kernel); };
    if (llvm::any_of(kernels, is_marked)) llvm::erase_if(kernels, std::not_fn(is_marked));
    return kernels;
  }
  return {};
}

}  // namespace label_lint
