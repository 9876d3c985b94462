#include <llvm/ADT/STLExtras.h>

#include "link/balance.hpp"
#include "link/link.hpp"

namespace label_lint {
namespace {

/// Adds what looks like a push with its pop, or like a guard, and has no body in the parsed files.
void add_doubts(const Facts& facts, const Marks& marks, const Body& body, std::set<std::string>& doubts) {
  const auto is_unseen = [&](const Call& call) {
    return call.kind == Call::Kind::direct && facts.definitions(call.targets.front()).empty();
  };
  const auto scope_of = [](const Call& call) {
    return llvm::StringRef(call.name).take_front(call.name.rfind(':') + 1);
  };
  for (auto push = body.calls.begin(); push != body.calls.end(); ++push) {
    if (!push->resembles_push || !is_unseen(*push)) continue;
    for (auto pop = push; ++pop != body.calls.end();) {
      if (pop->resembles_pop && pop->name != push->name && scope_of(*pop) == scope_of(*push) &&
          is_unseen(*pop))
        doubts.insert({push->name, pop->name});
    }
  }
  for_each_step(body.steps, [&](const Step& step) {
    if (step.kind != Step::Kind::variable || step.key == 0 || !step.flag || !marks.is_unseen(step.key))
      return;
    const Class& type = facts.classes.at(step.key);
    if (type.has_destructor && type.takes_name)
      doubts.insert(type.name + "::" + type.name.substr(type.name.rfind(':') + 1));
  });
}

bool calls_half(const Facts& facts, const Marks& marks, const Call& call) {
  return call.kind == Call::Kind::direct &&
         llvm::any_of(facts.definitions(call.targets.front()),
                      [&](const Function* callee) { return marks.is_half(*callee); });
}

}  // namespace

void link_regions(Facts& facts) {
  const Marks marks(facts);
  for (auto& [place, function] : facts.functions) {
    const bool is_half = marks.is_half(function);
    for (const Body& body : function.bodies) {
      Balance balance = walk_paths(facts, marks, function, body);
      for (Call call : body.calls) {
        call.in_region = balance.exposed.count(call.step) == 0 || calls_half(facts, marks, call);
        if (call.kind == Call::Kind::direct &&
            (call.resembles_push || call.resembles_pop || marks.of(call) != Mark::none)) {
          for (const Function* callee : facts.definitions(call.targets.front())) {
            if (!callee->is_wrapper) function.helper_files.insert(callee->where.file);
          }
        }
        function.calls.insert(std::move(call));
      }
      // A guard's or a helper's push is its caller's region.
      if (!is_half) function.regions.merge(balance.regions);
      for (auto& [where, fault] : balance.faults) fault.causes = function.helper_files;
      if (function.reported && !function.damaged) facts.faults.merge(balance.faults);
      add_doubts(facts, marks, body, function.doubts);
    }
    if (is_half) function.entry.reset();
    if (const Mark mark = marks.of(function); mark != Mark::none)
      (mark == Mark::push ? facts.pushes : facts.pops).insert(function.name);
  }
  for (const auto& [key, type] : facts.classes) {
    if (type.takes_name && marks.is_guard(key)) facts.guards.insert(type.name);
  }
}

}  // namespace label_lint
