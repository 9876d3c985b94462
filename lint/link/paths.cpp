#include "link/paths.hpp"

namespace label_lint {

constexpr size_t max_paths = 512;

PathConditions::PathConditions(const Step& body, const std::function<bool(const Step&)>& is_mark) {
  remember(body, is_mark);
}

bool PathConditions::remember(const Step& step, const std::function<bool(const Step&)>& is_mark) {
  bool holds_mark = is_mark(step);
  for (const Step& part : step.parts) holds_mark |= remember(part, is_mark);
  if (holds_mark && step.kind == Step::Kind::branch) remembered_.insert(step.number);
  return holds_mark;
}

Paths PathConditions::assuming(const Paths& paths, const Step& branch, bool taken) {
  if (branch.value && *branch.value != taken) return {};
  if (remembered_.count(branch.number) == 0) return paths;
  if (paths.size() > max_paths) {
    kept_track_ = false;
    return paths;
  }
  const bool value = taken == branch.flag;
  Paths result;
  for (Path path : paths) {
    if (path.conditions.try_emplace(branch.number, value).first->second == value)
      result.insert(std::move(path));
  }
  return result;
}

void PathConditions::assign(Paths& paths, const Step& assignment) const {
  if (remembered_.count(assignment.number) == 0) return;
  update(paths, [&](Path& path) {
    path.conditions.erase(assignment.number);
    if (assignment.value) path.conditions.emplace(assignment.number, *assignment.value);
  });
}

}  // namespace label_lint
