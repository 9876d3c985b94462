#include "rules/call_graph.hpp"

#include <llvm/ADT/STLExtras.h>

namespace label_lint {

CallGraph::CallGraph(const Facts& facts, const std::map<Location, Site>& sites)
    : facts_(facts), sites_(sites) {
  for (const auto& [place, function] : facts.functions) {
    const auto file = facts.files.find(function.where.file);
    const bool hides = file != facts.files.end() && file->second.hides_part_of(function.body);
    nodes_.push_back({place.first, &function, hides ? Reach::hidden : Reach::none, nullptr, nullptr, ""});
  }
  for (const Node& node : nodes_)
    by_name_[node.function->name.substr(node.function->name.rfind(':') + 1)].push_back(&node);
  // A node only ever rises, so this ends, and the recorded steps form no cycle.
  for (bool changed = true; changed;) {
    changed = false;
    for (Node& node : nodes_) changed |= relax(node);
  }
}

std::vector<const CallGraph::Node*> CallGraph::definitions(const Target& target) const {
  std::vector<const Node*> found;
  for (const Key key : {target.exact, target.pattern}) {
    auto at = llvm::partition_point(nodes_, [&](const Node& node) { return node.key < key; });
    for (; at != nodes_.end() && at->key == key; ++at) found.push_back(&*at);
    if (!found.empty()) break;
  }
  return found;
}

std::set<Target> CallGraph::with_overriders(const Call& call) const {
  std::set<Target> all;
  for (std::vector<Target> pending = call.targets; !pending.empty();) {
    const Target target = pending.back();
    pending.pop_back();
    const auto overriders = facts_.overriders.find(target.exact);
    if (all.insert(target).second && call.is_virtual && overriders != facts_.overriders.end()) {
      llvm::append_range(pending, overriders->second);
    }
  }
  return all;
}

bool CallGraph::hides_region(const Function& function) const {
  const auto file = facts_.files.find(function.where.file);
  return file != facts_.files.end() && llvm::any_of(file->second.tokens.regions, [&](unsigned offset) {
           return function.body.holds(offset) && file->second.hidden_by(offset);
         });
}

/// Whether the function that takes the callback only stores it, or opens a region.
bool CallGraph::is_covered_callback(const Call& call) const {
  bool is_stored = !call.receivers.empty();
  for (const Target& receiver : call.receivers) {
    const auto bodies = definitions(receiver);
    is_stored &= !bodies.empty();
    for (const Node* body : bodies) {
      if (!body->function->regions.empty()) return true;
      // An earlier parameter may be a pack that takes this argument too.
      const std::set<unsigned>& invoked = body->function->invoked;
      is_stored &= invoked.count(*call.callback_position) == 0 &&
                   (invoked.empty() || *invoked.rbegin() > *call.callback_position);
    }
  }
  return is_stored;
}

std::string CallGraph::doubt_about(const Function& function) const {
  if (function.damaged) return "a parse error may hide a region of '" + function.name + "'";
  // A region that a wrapper opens only in some builds, for debugging, is not its callers' region.
  if (!function.is_wrapper && hides_region(function))
    return "#if skips a region of '" + function.name + "' in this build";
  if (function.doubts.empty()) return "";
  return "no parsed file defines '" + *function.doubts.begin() + "', which may keep a region open";
}

CallGraph::Node CallGraph::follow(const Call& call) const {
  Node best;
  best.call = &call;
  if (call.kind == Call::Kind::launch) {
    const Verdict verdict = sites_.at(call.where).verdict;
    if (verdict != Verdict::foreign && verdict != Verdict::nested) best.reach = Reach::certain;
    return best;
  }
  if (is_covered_callback(call)) return best;
  const bool receiver_unseen =
      llvm::any_of(call.receivers, [&](const Target& receiver) { return definitions(receiver).empty(); });
  const Reach limit = call.kind == Call::Kind::by_name || receiver_unseen ? Reach::undecided
                      : call.kind == Call::Kind::direct                   ? Reach::certain
                                                                          : Reach::possible;
  const std::string unknown_target =
      "'" + call.name + "' depends on a template argument that no file supplies";
  const std::string unseen_body = "no parsed file defines '" + call.name + "'";
  if (call.targets.empty()) {
    // The caller's own file declares no function of that name, but another may.
    const auto namesakes = by_name_.find(call.name);
    const auto may_launch = [](const Node* namesake) { return namesake->reach >= Reach::undecided; };
    if (namesakes != by_name_.end() && llvm::none_of(namesakes->second, may_launch)) return best;
    return {0, nullptr, Reach::undecided, &call, nullptr, unknown_target};
  }
  for (const Target& target : with_overriders(call)) {
    const auto bodies = definitions(target);
    if (bodies.empty() && best.reach < Reach::undecided)
      best = {0, nullptr, Reach::undecided, &call, nullptr, unseen_body};
    // Two programs may each define a function of one name. The caller's own file tells which is meant.
    const auto is_near = [&](const Node* body) { return body->function->where.file == call.where.file; };
    const bool has_near = llvm::any_of(bodies, is_near);
    for (const Node* body : bodies) {
      const Reach reach = std::min(limit, body->reach);
      if (reach <= best.reach || (has_near && !is_near(body))) continue;
      best = {0, nullptr, reach, &call, body, ""};
      if (reach == Reach::undecided && limit == Reach::undecided)
        best.obstacle = receiver_unseen ? unseen_body : unknown_target;
    }
  }
  return best;
}

bool CallGraph::relax(Node& node) const {
  bool changed = false;
  for (const Call& call : node.function->calls) {
    if (node.reach == Reach::certain) break;
    if (call.in_region) continue;
    Node step = follow(call);
    if (step.reach <= node.reach) continue;
    const Function& function = *node.function;
    // Device code launches nothing unseen, and a dependency's loose ends are not the project's.
    if (step.reach == Reach::undecided && (function.on_device || !function.own)) continue;
    if (const std::string doubt = step.reach > Reach::undecided ? doubt_about(function) : "";
        !doubt.empty()) {
      step.reach = Reach::undecided;
      step.obstacle = doubt;
      if (step.reach <= node.reach) continue;
    }
    step.key = node.key;
    step.function = node.function;
    node = std::move(step);
    changed = true;
  }
  return changed;
}

std::vector<Note> CallGraph::path_from(const Node& node) {
  std::vector<Note> notes;
  for (const Node* at = &node; at && at->call; at = at->callee) {
    if (!at->obstacle.empty()) {
      notes.push_back({at->call->where, at->obstacle});
      break;
    }
    const std::string caller = "'" + at->function->name + "'";
    notes.push_back({at->call->where, at->callee
                                          ? caller + " calls '" + at->callee->function->name + "'"
                                          : caller + " launches " + at->call->name + " outside any region"});
  }
  return notes;
}

}  // namespace label_lint
