#include "command/commands.hpp"
#include "formats/text.hpp"

#include <fmt/core.h>

#include <cmath>

namespace ksparse::prof {
namespace {

struct Change {
  std::string name;
  const Row* before = nullptr;
  const Row* after = nullptr;

  double seconds() const {
    return (after != nullptr ? after->seconds.mean : 0) - (before != nullptr ? before->seconds.mean : 0);
  }
};

// Lines move from one build to the next, so kernels are matched by name alone.
Profile without_locations(Profile profile) {
  for (Process& process : profile) {
    for (Node& node : process.nodes) node.location.clear();
  }
  return profile;
}

// Largest first.
std::vector<Change> changes_between(const Summary& before, const Summary& after) {
  std::map<Identity, Change> by_identity;
  for (const Row& row : before.flat) by_identity[row.identity].before = &row;
  for (const Row& row : after.flat) by_identity[row.identity].after = &row;
  std::vector<Change> changes;
  changes.reserve(by_identity.size());
  for (const auto& [identity, change] : by_identity) {
    changes.push_back(
        {fmt::format("{} ({})", identity.shown(), type_text(identity.kind)), change.before, change.after});
  }
  std::stable_sort(changes.begin(), changes.end(), [](const Change& a, const Change& b) {
    return std::abs(a.seconds()) > std::abs(b.seconds());
  });
  return changes;
}

std::string verdict_on(const Change& change, const DiffOptions& options) {
  if (change.before == nullptr) return "new";
  if (change.after == nullptr) return "gone";
  const double allowed =
      std::max(options.min_seconds, change.before->seconds.mean * options.threshold_percent / 100);
  if (std::abs(change.seconds()) <= allowed) return "";
  return change.seconds() > 0 ? "REGRESSION" : "faster";
}

Cells cells_of(const Change& change, const std::string& verdict) {
  const auto time = [](const Row* row) { return row != nullptr ? seconds_text(row->seconds.mean) : "-"; };
  const auto calls = [](const Row* row) {
    return row != nullptr && row->timing.calls > 0 ? std::to_string(row->timing.calls) : "-";
  };
  const bool has_ratio =
      change.before != nullptr && change.after != nullptr && change.before->seconds.mean > 0;
  return {change.name,
          time(change.before),
          time(change.after),
          has_ratio ? fmt::format("{:+.1f}%", percent(change.seconds(), change.before->seconds.mean)) : "",
          calls(change.before),
          calls(change.after),
          verdict};
}

void print_configuration_changes(const Summary& before, const Summary& after) {
  std::map<std::string, std::array<std::optional<std::string>, 2>> values;
  for (const auto& [key, value] : before.configuration) values[key][0] = value;
  for (const auto& [key, value] : after.configuration) values[key][1] = value;
  values["ranks"] = {std::to_string(before.ranks), std::to_string(after.ranks)};
  values["program"] = {before.title, after.title};
  std::string text;
  for (const auto& [key, pair] : values) {
    if (pair[0] == pair[1]) continue;
    text += fmt::format("  {}: {} -> {}\n", printable(key), printable(pair[0].value_or("(not set)")),
                        printable(pair[1].value_or("(not set)")));
  }
  fmt::print("Configuration:{}\n", text.empty() ? " the same\n" : "\n" + text);
}

}  // namespace

int diff(const Profile& before, const Profile& after, const DiffOptions& options) {
  const Summary a = summarise(without_locations(before), options.grouping);
  const Summary b = summarise(without_locations(after), options.grouping);
  for (const std::string& note : a.notes) fmt::print("! A: {}\n", printable(note));
  for (const std::string& note : b.notes) fmt::print("! B: {}\n", printable(note));
  print_configuration_changes(a, b);

  Row whole_a, whole_b;
  whole_a.seconds = a.seconds;
  whole_b.seconds = b.seconds;
  std::vector<Change> changes = changes_between(a, b);
  changes.insert(changes.begin(), {"Whole run", &whole_a, &whole_b});

  std::vector<Cells> table{{"Name", "A (s)", "B (s)", "Change", "Calls A", "Calls B", "Verdict"}};
  int regressions = 0;
  for (const Change& change : changes) {
    const std::string verdict = verdict_on(change, options);
    if (verdict == "REGRESSION") ++regressions;
    table.push_back(cells_of(change, verdict));
  }
  fmt::print("{}\nRows slower by more than {}% and {} s: {}\n", aligned(table), options.threshold_percent,
             options.min_seconds, regressions);
  return regressions > 0 ? 1 : 0;
}

}  // namespace ksparse::prof
