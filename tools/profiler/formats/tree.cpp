// Call paths, in the columns of Caliper's runtime-report.
#include "formats/formats.hpp"
#include "formats/text.hpp"

#include <fmt/core.h>

namespace ksparse::prof {
namespace {

void add_rows(std::vector<Cells>& table, const std::vector<Row>& rows, const std::string& indent,
              const Summary& summary) {
  const double whole = summary.seconds.mean;
  for (const Row& row : rows) {
    table.push_back(with_common_cells(
        {indent + row.identity.shown() + (row.identity.kind == Kind::section ? " (section)" : ""),
         seconds_text(row.exclusive_seconds), seconds_text(row.seconds.mean),
         percent_text(percent(row.exclusive_seconds, whole)), percent_text(percent(row.seconds.mean, whole)),
         std::to_string(row.timing.calls)},
        row, summary));
    add_rows(table, row.children, indent + "  ", summary);
  }
}

// One line for each space.
std::string peaks(const Summary& summary) {
  constexpr std::size_t most_named = 3;
  std::string text;
  for (const auto& [space, views] : summary.peak_views) {
    if (views.empty()) continue;
    text += fmt::format("\nPeak memory in {}: {}; the largest Views then: ", printable(space),
                        bytes_text(static_cast<double>(summary.peak_bytes.at(space))));
    for (std::size_t k = 0; k < std::min(views.size(), most_named); ++k) {
      text += fmt::format("{}{} ({})", k > 0 ? ", " : "", printable(views[k].label),
                          bytes_text(static_cast<double>(views[k].bytes)));
    }
  }
  return text.empty() ? "" : text + "\n";
}

}  // namespace

std::string tree_report(const Profile& /*profile*/, const Summary& summary) {
  if (summary.tree.empty() && summary.folded.rows == 0)
    return preamble(summary) + "No region, kernel or copy was recorded.\n";
  std::vector<Cells> table{
      with_common_headings({"Path", "Time (E)", "Time (I)", "Time % (E)", "Time % (I)", "Calls"})};
  add_rows(table, summary.tree, "", summary);
  return preamble(summary) + (table.size() > 1 ? aligned(table) : "") + folded_line(summary) + peaks(summary);
}

}  // namespace ksparse::prof
