#include "frontend/views.hpp"

#include "frontend/arguments.hpp"
#include "frontend/names.hpp"
#include "frontend/sites.hpp"

namespace label_lint {
using namespace clang;
namespace {

bool is_kokkos_class(QualType type, std::initializer_list<StringRef> names) {
  const Records records = records_of(type);
  return !records.empty() && llvm::is_contained(names, identifier_of(records.front())) &&
         top_namespace(records.front()) == "Kokkos";
}

/// The arguments of `view_alloc(...)` or `ViewAllocateWithoutInitializing(...)`.
std::optional<Arguments> allocation_properties(const Expr* argument) {
  argument = bare(argument);
  if (const auto* call = dyn_cast<CallExpr>(argument)) {
    return callee_name(call) == "view_alloc" ? std::optional(arguments_of(call)) : std::nullopt;
  }
  if (variable_of(argument) || !is_kokkos_class(type_of(argument), {"ViewCtorProp"})) return std::nullopt;
  const Arguments properties = arguments_of(argument);
  return properties.empty() ? std::nullopt : std::optional(properties);
}

}  // namespace

std::optional<Site> find_view(Unit& unit, const Scope& scope, const Construction& made) {
  const Arguments arguments = arguments_of(made.initialiser);
  if (arguments.empty()) return std::nullopt;
  const std::optional<Arguments> properties = allocation_properties(arguments.front());
  if (!properties && role_of(arguments.front()) != Role::text) return std::nullopt;
  if (!is_kokkos_class(made.type,
                       {"View", "DualView", "DynRankView", "DynamicView", "OffsetView", "ScatterView"})) {
    // An unknown type counts when it is given allocation properties, or a label and then extents.
    const bool unknown = made.type->isDependentType() && records_of(made.type).empty();
    const bool has_extents = arguments.size() > 1 && role_of(arguments[1]) != Role::text;
    if (!unknown || !(properties || has_extents)) return std::nullopt;
  }

  Site site = start_site(unit, scope, Site::Kind::view, made.location, "View", arguments);
  site.resolved = isa<CXXConstructExpr>(made.initialiser);
  const StringRef name = identifier_of(made.variable);
  site.suggestion.kernel = {name.empty() ? "view" : name.str()};
  const Arguments candidates = properties ? *properties : Arguments{arguments.front()};
  const auto with_role = [&](Role role) {
    return llvm::find_if(candidates, [&](const Expr* candidate) { return role_of(candidate) == role; });
  };
  if (const auto label = with_role(Role::text); label != candidates.end()) {
    judge_label(unit, scope, site, *label);
  } else if (with_role(Role::unknown) != candidates.end()) {
    site.verdict = Verdict::labelled;
    site.computed = true;
  } else {
    site.verdict = Verdict::missing;
    const auto* call = dyn_cast<CallExpr>(bare(arguments.front()));
    if (call && !candidates.empty()) site.slot = slot_before(unit, call, candidates.front());
    if (site.slot) site.slot = LabelSlot{site.slot->span, "std::string(", ")" + site.slot->after};
  }
  return site;
}

std::optional<Site> find_view(Unit& unit, const Scope& scope, const CallExpr* call) {
  const Wrapper* wrapper = wrapper_of(unit.config, call, Wrapper::Kind::view);
  if (!wrapper) return std::nullopt;
  Site site =
      start_site(unit, scope, Site::Kind::view, callee_location(call), wrapper->name, arguments_of(call));
  site.resolved = call->getDirectCallee() != nullptr;
  site.suggestion.kernel = {"view"};
  judge_wrapper(unit, scope, site, call, *wrapper);
  return site;
}

}  // namespace label_lint
