#include "frontend/launches.hpp"

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"
#include "frontend/parameters.hpp"
#include "frontend/sites.hpp"
#include "frontend/strings.hpp"
#include "frontend/suggestions.hpp"

namespace label_lint {
using namespace clang;
namespace {

enum class Owner { library, someone_else, unsure };

bool is_graph_node_name(StringRef name) { return name == "then" || name.starts_with("then_"); }

/// Many classes have a `then`, so in a template the object must be seen to come from a graph.
bool comes_from_graph(const Expr* object, int depth = 0) {
  constexpr int max_depth = 8;
  return depth < max_depth &&
         contains(
             object,
             [&](const Stmt* part) {
               if (const auto* call = dyn_cast<CallExpr>(part)) {
                 const StringRef name = callee_name(call);
                 return llvm::is_contained(
                     {"root_node", "node_props", "then_parallel_for", "then_parallel_reduce"}, name);
               }
               const auto* name = dyn_cast<DeclRefExpr>(part);
               const VarDecl* variable = name ? variable_of(name) : nullptr;
               return variable && !isa<ParmVarDecl>(variable) &&
                      comes_from_graph(variable->getInit(), depth + 1);
             });
}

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
           is_member == is_graph_node_name(callee_name(call));
  });
  if (ours > 0) return ours == candidates.size() ? Owner::library : Owner::unsure;
  if (is_graph_node_name(callee_name(call))) {
    const bool is_node = candidates.empty() && (is_launch_name(callee_name(call)) || comes_from_graph(call));
    return is_node ? Owner::library : Owner::someone_else;
  }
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

/// Reads `single([label,] [policy,] functor, ...)`, `then([label,] [space,] [policy,] functor)` and
/// `then_host(label, functor)`.
Reading read_task_arguments(const CallExpr* call, const Arguments& arguments) {
  if (arguments.empty() || has_pack(arguments)) return {};
  const Role first = role_of(arguments.front());
  if (first == Role::nested_range) return {Verdict::nested};
  if (first == Role::text || callee_name(call) == "then_host" ||
      (first == Role::unknown && arguments.size() > 2 && callee_name(call) == "then"))
    return {Verdict::labelled, arguments.front()};
  return {arguments.size() == 1 || first != Role::unknown ? Verdict::missing : Verdict::undecided};
}

/// After Kokkos 5.0 a graph node may take `node_props(label, device)` first, with any of the two in any
/// order.
std::optional<Reading> read_node_properties(Unit& unit, Site& site, const Expr* first) {
  const VarDecl* variable = variable_of(first);
  const Expr* start =
      variable && !isa<ParmVarDecl>(variable) && variable->getInit() ? variable->getInit() : first;
  const auto* maker = dyn_cast<CallExpr>(bare(start));
  if (!maker || callee_name(maker) != "node_props") {
    const Records records = records_of(type_of(first));
    if (records.empty() || identifier_of(records.front()) != "NodeCtorProps") return std::nullopt;
    const std::vector<QualType> held = type_arguments(type_of(first));
    if (llvm::any_of(held, is_text)) return Reading{Verdict::labelled};
    return Reading{first->isTypeDependent() ? Verdict::undecided : Verdict::missing};
  }
  const Arguments properties = arguments_of(maker);
  bool may_be_labelled = false;
  for (const Expr* property : properties) {
    const auto* call = dyn_cast<CallExpr>(bare(property));
    if (role_of(property) == Role::text) return Reading{Verdict::labelled, property};
    may_be_labelled |=
        role_of(property) == Role::unknown && !(call && callee_name(call) == "get_device_handle");
  }
  if (may_be_labelled) return Reading{Verdict::undecided};
  // Other nodes may share a variable.
  if (!variable) site.slot = slot_at_end(unit, maker, properties);
  return Reading{Verdict::missing};
}

void read_kokkos_launch(Unit& unit, const Scope& scope, Site& site, const CallExpr* call) {
  const Arguments arguments = arguments_of(call);
  const StringRef name = callee_name(call);
  const bool is_task = !is_launch_name(name);
  const auto properties = is_graph_node_name(name) && !arguments.empty()
                              ? read_node_properties(unit, site, arguments.front())
                              : std::nullopt;
  // In device code, a template's RangePolicy can only be made from a team.
  const bool is_team_range = scope.in_kernel && !arguments.empty() && arguments.front()->isTypeDependent() &&
                             role_of(arguments.front()) == Role::policy &&
                             unit.find("Kokkos::Impl::ImplRangePolicy");
  const Reading reading = is_team_range ? Reading{Verdict::nested}
                          : properties  ? *properties
                          : is_task     ? read_task_arguments(call, arguments)
                                        : read_arguments(scope, call, arguments);
  site.verdict = reading.verdict;
  if (reading.label) {
    judge_label(unit, scope, site, reading.label);
  } else if (reading.verdict == Verdict::missing && !properties) {
    site.slot = slot_before(unit, call, arguments.front());
  }
  if (reading.verdict == Verdict::nested || arguments.empty()) return;

  const size_t kernel = is_task ? arguments.size() : properties || reading.label == arguments.front() ? 2 : 1;
  record_launch_parameters(unit, reading.label, arguments[std::min(kernel, arguments.size() - 1)]);
  const auto* function = dyn_cast<FunctionDecl>(scope.decl);
  if (function && (site.verdict == Verdict::missing || (reading.label && strings_of(reading.label).complete)))
    unit.facts.fixed_labels.insert(unit.target(function).exact);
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
  // `single` launches from the host since Kokkos 5.3.
  const bool is_task = name == "then" || name == "then_host" ||
                       (name == "single" && !scope.in_kernel && unit.find("Kokkos::SinglePolicy"));
  if (!wrapper && !raja && !is_launch_name(name) && !is_task) return std::nullopt;
  const Owner owner = wrapper ? Owner::library : owner_of(call, raja ? "RAJA" : "Kokkos");
  if (owner == Owner::someone_else && !(scope.instantiated && call->getDirectCallee())) return std::nullopt;

  const std::string prefix = raja ? "RAJA::" : is_graph_node_name(name) ? "" : "Kokkos::";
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
  if (site.verdict == Verdict::missing || wrapper) name_kernel(unit, scope, call, site.suggestion);
  if (site.verdict != Verdict::missing) return site;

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
