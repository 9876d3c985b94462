#include "frontend/flow.hpp"

namespace label_lint {
namespace {

/// Returns whether anything is left of `step`. `calls` and `tests` hold the numbers that are in use.
bool prune_step(Step& step, const std::set<unsigned>& calls, const std::set<unsigned>& tests) {
  using Kind = Step::Kind;
  if (step.kind == Kind::call) return calls.count(step.number) != 0;
  if (step.kind == Kind::assign) return tests.count(step.number) != 0;
  if (step.kind == Kind::sequence || step.kind == Kind::block) {
    for (Step& part : std::exchange(step.parts, {})) {
      if (prune_step(part, calls, tests)) step.parts.push_back(std::move(part));
    }
    return !step.parts.empty();
  }
  bool is_left = step.parts.empty();
  for (Step& part : step.parts) is_left |= prune_step(part, calls, tests);
  return is_left;
}

}  // namespace

void prune(Body& body) {
  using Kind = Step::Kind;
  std::set<unsigned> calls;
  std::set<unsigned> tests;
  for (const Call& call : body.calls) calls.insert(call.step);
  bool matters = !calls.empty();
  for_each_step(body.steps, [&](const Step& step) {
    if (step.kind == Kind::branch) tests.insert(step.number);
    matters |= llvm::is_contained({Kind::push, Kind::pop, Kind::variable, Kind::temporary}, step.kind);
  });
  if (!matters) body.steps.parts.clear();
  prune_step(body.steps, calls, tests);
}

}  // namespace label_lint
