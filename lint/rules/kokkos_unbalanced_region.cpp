#include "rules/rules.hpp"

namespace label_lint {
namespace {

Finding fault_at(const Location& where, const RegionFault& fault) {
  Finding finding;
  finding.rule = rule::unbalanced_region;
  finding.where = where;
  finding.message = fault.message;
  finding.function = fault.function;
  finding.subject = fault.message;
  finding.notes = fault.notes;
  finding.causes = fault.causes;
  for (const Note& note : fault.notes) finding.aliases.push_back(note.where);
  return finding;
}

/// The regions opened by kernels and by the functions that they surely call.
std::map<Location, RegionFault> regions_in_kernels(const Analysis& analysis) {
  std::map<Location, RegionFault> faults;
  std::set<const Function*> seen;
  std::vector<std::pair<Target, const Call*>> pending;
  pending.reserve(analysis.facts.kernels.size());
  for (const Key kernel : analysis.facts.kernels) pending.emplace_back(Target{kernel, kernel}, nullptr);
  for (size_t i = 0; i < pending.size(); ++i) {
    const auto [target, from] = pending[i];
    for (const CallGraph::Node* node : analysis.graph.definitions(target)) {
      const Function& function = *node->function;
      if (!seen.insert(&function).second) continue;
      RegionFault fault{function.name, "a region is opened inside a kernel", {}};
      if (from) fault.notes.push_back({from->where, "called from kernel code here"});
      for (const Location& region : function.regions) {
        if (function.reported) faults.emplace(region, fault);
      }
      for (const Call& call : function.calls) {
        if (call.kind != Call::Kind::direct) continue;
        for (const Target& callee : call.targets) pending.emplace_back(callee, &call);
      }
    }
  }
  return faults;
}

}  // namespace

void check_unbalanced_region(Analysis& analysis) {
  std::map<Location, RegionFault> faults = regions_in_kernels(analysis);
  faults.insert(analysis.facts.faults.begin(), analysis.facts.faults.end());
  for (const auto& [where, fault] : faults) analysis.findings.push_back(fault_at(where, fault));
}

}  // namespace label_lint
