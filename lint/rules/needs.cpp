#include "rules/needs.hpp"

#include <llvm/ADT/STLExtras.h>

namespace label_lint {
namespace {

class Needs {
 public:
  explicit Needs(const Facts& facts, const CallGraph& graph) : facts_(facts), graph_(graph) {}

  void add_if_unseen(const Target& target, const std::string& name) {
    if (facts_.definitions(target).empty()) names.insert(name);
  }

  /// Adds all that is unseen on the ways from `function` that no region covers.
  void follow(const Function& function) {
    if (!function.own || function.on_device || !followed_.insert(&function).second) return;
    for (const Call& call : function.calls) {
      if (call.in_region) continue;
      if (call.is_virtual) names.insert("*::" + call.name.substr(call.name.rfind(':') + 1));
      for (const Target& receiver : call.receivers) add_if_unseen(receiver, call.name);
      for (const Target& target : graph_.with_overriders(call)) {
        add_if_unseen(target, call.name);
        for (const Function* callee : facts_.definitions(target)) follow(*callee);
      }
    }
  }

  std::set<std::string> names;

 private:
  const Facts& facts_;
  const CallGraph& graph_;
  std::set<const Function*> followed_;
};

}  // namespace

std::set<std::string> needed_definitions(const Analysis& analysis) {
  const Selection& selection = analysis.selection;
  Needs needs(analysis.facts, analysis.graph);
  std::set<std::string> unbalanced;
  for (const auto& [where, fault] : analysis.facts.faults) {
    if (selection.shows(where.file)) unbalanced.insert(fault.function);
  }
  const bool checks_entries = analysis.checks.count(rule::missing_region) != 0;
  const bool checks_regions = checks_entries || analysis.checks.count(rule::unbalanced_region) != 0;
  for (const CallGraph::Node& node : analysis.graph.nodes()) {
    const Function& function = *node.function;
    if (checks_regions && function.own &&
        (selection.shows(function.where.file) || node.reach >= Reach::undecided))
      needs.names.insert(function.doubts.begin(), function.doubts.end());
    const bool is_shown = function.entry && (selection.shows(function.where.file) ||
                                             selection.changed.count(function.entry->declaration.file) != 0);
    if (checks_entries && is_shown && !function.is_wrapper && node.reach < Reach::possible)
      needs.follow(function);
    if (!checks_regions || unbalanced.count(function.name) == 0) continue;
    for (const Call& call : function.calls) {
      if (call.kind == Call::Kind::direct && (call.resembles_push || call.resembles_pop))
        needs.add_if_unseen(call.targets.front(), call.name);
    }
  }
  for (const WrapperCall& call : analysis.facts.wrapper_calls) {
    if (!call.site.reported || !selection.shows(call.site.where.file)) continue;
    for (const Overload& overload : call.overloads) {
      const bool passes_blank = llvm::any_of(
          overload.texts, [](const TextArgument& text) { return text.values.known.count("") != 0; });
      if (call.passes_functor || passes_blank) needs.add_if_unseen(overload.target, call.site.callee);
    }
  }
  return needs.names;
}

}  // namespace label_lint
