// Call paths, in the columns of Caliper's runtime-report.
#include "formats/formats.hpp"
#include "formats/text.hpp"

namespace ksparse::prof {
namespace {

void add_rows(std::vector<Cells>& table, const std::vector<Row>& rows, const std::string& indent,
              const Summary& summary) {
  const double whole = summary.seconds.mean;
  for (const Row& row : rows) {
    table.push_back(with_common_cells(
        {indent + row.identity.shown(), seconds_text(row.exclusive_seconds), seconds_text(row.seconds.mean),
         percent_text(percent(row.exclusive_seconds, whole)), percent_text(percent(row.seconds.mean, whole)),
         std::to_string(row.timing.calls)},
        row, summary));
    add_rows(table, row.children, indent + "  ", summary);
  }
}

}  // namespace

std::string tree_report(const Profile& /*profile*/, const Summary& summary) {
  if (summary.tree.empty()) return preamble(summary) + "No region, kernel or copy was recorded.\n";
  std::vector<Cells> table{
      with_common_headings({"Path", "Time (E)", "Time (I)", "Time % (E)", "Time % (I)", "Calls"})};
  add_rows(table, summary.tree, "", summary);
  return preamble(summary) + aligned(table);
}

}  // namespace ksparse::prof
