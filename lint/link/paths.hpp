#pragma once

// The ways through a function that differ in their open regions, or in the conditions that decide about one.

#include <functional>
#include <map>
#include <set>
#include <utility>

#include "model/body.hpp"

namespace label_lint {

struct Path {
  std::vector<Location> pushes;
  std::map<unsigned, bool> conditions;

  friend bool operator<(const Path& a, const Path& b) {
    return std::tie(a.pushes, a.conditions) < std::tie(b.pushes, b.conditions);
  }
};
using Paths = std::set<Path>;

template <class Change>
void update(Paths& paths, const Change& change) {
  for (Path path : std::exchange(paths, {})) {
    change(path);
    paths.insert(std::move(path));
  }
}

/// Remembers on each path how the conditions around a push or a pop came out, so that a repeated one agrees.
class PathConditions {
 public:
  PathConditions(const Step& body, const std::function<bool(const Step&)>& is_mark);

  /// Those of `paths` that can enter the first part of `branch`, or with `taken` false the second.
  Paths assuming(const Paths& paths, const Step& branch, bool taken);

  void assign(Paths& paths, const Step& assignment) const;

  /// False once there were too many paths to tell apart.
  bool kept_track() const { return kept_track_; }

 private:
  /// Returns whether there is a mark in `step`.
  bool remember(const Step& step, const std::function<bool(const Step&)>& is_mark);

  std::set<unsigned> remembered_;
  bool kept_track_ = true;
};

}  // namespace label_lint
