#pragma once

#include "model/facts.hpp"

namespace label_lint {

/// How surely a function reaches a launch outside any region, in rising order.
enum class Reach {
  none,
  hidden,     ///< not in this build, but #if skipped code on the way
  undecided,  ///< a call on the way cannot be followed
  possible,   ///< through one of several overloads, specialisations or overriders
  certain
};

/// The functions of all translation units, linked by their calls.
class CallGraph {
 public:
  struct Node {
    Key key = 0;
    const Function* function = nullptr;
    Reach reach = Reach::none;
    const Call* call = nullptr;    ///< the first step towards the launch
    const Node* callee = nullptr;  ///< where that step leads
    std::string obstacle;          ///< why that step cannot be followed
  };

  CallGraph(const Facts& facts, const std::map<Location, Site>& sites);

  const std::vector<Node>& nodes() const { return nodes_; }

  /// The bodies of `target`, else those of its template. None if no parsed file defines it.
  std::vector<const Node*> definitions(const Target& target) const;

  /// The targets of `call`, and for a virtual one all that override them.
  std::set<Target> with_overriders(const Call& call) const;

  /// The call path from `node` to its launch or its obstacle.
  static std::vector<Note> path_from(const Node& node);

 private:
  bool relax(Node& node) const;
  Node follow(const Call& call) const;
  bool hides_region(const Function& function) const;
  bool is_covered_callback(const Call& call) const;
  /// Why `function` may have a region that this run did not see, or "".
  std::string doubt_about(const Function& function) const;

  const Facts& facts_;
  const std::map<Location, Site>& sites_;
  std::vector<Node> nodes_;                                  ///< sorted by key
  std::map<std::string, std::vector<const Node*>> by_name_;  ///< without their scopes
};

}  // namespace label_lint
