#include "model/summary.hpp"

#include "model/faults.hpp"

#include <numeric>
#include <set>

namespace ksparse::prof {
namespace {

Spread spread_of(const std::vector<double>& seconds) {
  const auto [min, max] = std::minmax_element(seconds.begin(), seconds.end());
  return {*min, std::accumulate(seconds.begin(), seconds.end(), 0.0) / static_cast<double>(seconds.size()),
          *max};
}

// Sums for the rows of a tree, or of a flat table, where no row has a parent.
class Tally {
 public:
  explicit Tally(int ranks) : ranks_(ranks) {}

  int add(int parent, const Identity& identity, int rank, const Timing& timing, double exclusive_seconds) {
    const auto [place, is_new] = numbers_.try_emplace({parent, identity}, static_cast<int>(sums_.size()));
    if (is_new) {
      sums_.push_back({identity, {}, std::vector<double>(ranks_), 0});
      children_[parent].push_back(place->second);
    }
    Sum& sum = sums_[place->second];
    sum.timing.add(timing);
    sum.seconds[rank] += timing.seconds;
    sum.exclusive_seconds += exclusive_seconds;
    return place->second;
  }

  std::vector<Row> rows(int parent = -1) {
    std::vector<Row> result;
    for (const int number : children_[parent]) {
      const Sum& sum = sums_[number];
      result.push_back(
          {sum.identity, sum.timing, spread_of(sum.seconds), sum.exclusive_seconds / ranks_, rows(number)});
    }
    return result;
  }

 private:
  struct Sum {
    Identity identity;
    Timing timing;
    std::vector<double> seconds;  // by rank
    double exclusive_seconds;
  };
  int ranks_;
  std::vector<Sum> sums_;
  std::map<std::pair<int, Identity>, int> numbers_;
  std::map<int, std::vector<int>> children_;
};

template <class Test>
bool any_ancestor(const Process& process, std::size_t node, Test test) {
  for (int above = process.nodes[node].parent; above >= 0; above = process.nodes[above].parent) {
    if (test(above)) return true;
  }
  return false;
}

// For each node, the names of the plans and smoothers around it.
std::vector<std::string> objects_of(const std::vector<Node>& nodes) {
  std::vector<std::string> objects(nodes.size());
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    if (nodes[k].parent < 0) continue;
    const Node& parent = nodes[nodes[k].parent];
    const std::string& outer = objects[k] = objects[nodes[k].parent];
    const auto name = parent.kind == Kind::region ? object_name(parent.name) : std::nullopt;
    if (name && *name != outer) objects[k] = outer.empty() ? *name : outer + " > " + *name;
  }
  return objects;
}

void add_nodes(const Process& process, int rank, Grouping grouping, Tally& tree, Tally& flat,
               Summary& summary) {
  const std::vector<Node>& nodes = process.nodes;
  std::vector<double> inner_seconds(nodes.size());
  for (const Node& node : nodes) {
    if (node.parent >= 0) inner_seconds[node.parent] += node.timing.seconds;
  }
  const std::vector<std::string> objects = objects_of(nodes);
  std::vector<int> tree_rows, flat_rows;
  for (std::size_t k = 0; k < nodes.size(); ++k) {
    const Node& node = nodes[k];
    const bool is_label = !node.is_unlabelled && node.kind != Kind::copy;
    Identity identity{node.kind, is_label ? group_of(node.name, grouping) : node.name, node.is_unlabelled,
                      node.location};
    const double exclusive = std::max(0.0, node.timing.seconds - inner_seconds[k]);
    tree_rows.push_back(
        tree.add(node.parent < 0 ? -1 : tree_rows[node.parent], identity, rank, node.timing, exclusive));

    identity.object = objects[k];
    flat_rows.push_back(flat.add(-1, identity, rank, {}, 0));
    Timing timing = node.timing;
    if (any_ancestor(process, k, [&](int above) { return flat_rows[above] == flat_rows[k]; }))
      timing.seconds = 0;
    flat.add(-1, identity, rank, timing, exclusive);

    if (is_kernel(node.kind)) summary.kernel_calls += node.timing.calls;
    if (any_ancestor(process, k, [&](int above) { return is_kernel(nodes[above].kind); })) continue;
    if (is_kernel(node.kind)) summary.kernel_seconds += node.timing.seconds / summary.ranks;
    if (node.kind == Kind::copy) summary.copy_seconds += exclusive / summary.ranks;
  }
}

std::string side_by_side(const std::set<std::string>& values) {
  constexpr int most_shown = 4;
  std::string text;
  int shown = 0;
  for (const std::string& value : values) {
    if (shown++ == most_shown) return text + " | ...";
    text += (shown > 1 ? " | " : "") + value;
  }
  return text;
}

}  // namespace

std::string Identity::shown() const {
  std::string text = name;
  // Clang's name for a lambda holds its place already.
  if (!location.empty() && name.find(" at ") == std::string::npos)
    text += " at " + location.substr(location.rfind('/') + 1);
  if (is_unlabelled) text += " (unlabelled)";
  return object.empty() ? text : text + " for " + object;
}

Summary summarise(const Profile& profile, Grouping grouping) {
  // Processes of one run with the same rank, or with none, ran one after another and add up.
  std::map<std::pair<int, std::optional<int>>, int> ranks;
  for (const Process& process : profile)
    ranks.try_emplace({process.run, process.rank}, static_cast<int>(ranks.size()));

  Summary summary;
  summary.ranks = static_cast<int>(ranks.size());
  Tally tree(summary.ranks), flat(summary.ranks);
  std::vector<double> seconds(ranks.size());
  std::set<std::string> programs;
  std::map<std::string, std::set<std::string>> settings;
  for (const Process& process : profile) {
    const int rank = ranks.at({process.run, process.rank});
    seconds[rank] += process.seconds;
    add_nodes(process, rank, grouping, tree, flat, summary);
    programs.insert(process.program);
    for (const auto& [key, value] : process.configuration) settings[key].insert(value);
    for (const auto& [space, bytes] : process.peak_bytes) {
      if (bytes < summary.peak_bytes[space]) continue;
      summary.peak_bytes[space] = bytes;
      const auto views = process.peak_views.find(space);
      summary.peak_views[space] =
          views != process.peak_views.end() ? views->second : std::vector<Allocation>();
    }
  }
  for (const Process& process : profile) {
    for (const Section& section : process.sections) {
      for (Tally* tally : {&tree, &flat}) {
        tally->add(-1, {Kind::section, group_of(section.name, grouping)},
                   ranks.at({process.run, process.rank}), section.timing, section.timing.seconds);
      }
    }
  }

  summary.title = side_by_side(programs);
  summary.seconds = spread_of(seconds);
  summary.tree = tree.rows();
  summary.flat = flat.rows();
  std::stable_sort(summary.flat.begin(), summary.flat.end(),
                   [](const Row& a, const Row& b) { return a.seconds.mean > b.seconds.mean; });
  for (const auto& [key, values] : settings) summary.configuration[key] = side_by_side(values);
  summary.notes = caveats(profile);
  for (std::string& fault : unbalanced_regions(profile)) summary.notes.push_back(std::move(fault));
  return summary;
}

}  // namespace ksparse::prof
