// One row for each name, in the tables of simple-kernel-timer.
#include "formats/formats.hpp"
#include "formats/text.hpp"

#include <fmt/core.h>

namespace ksparse::prof {
namespace {

std::string table(const char* title, const Summary& summary, bool (*belongs)(Kind)) {
  std::vector<Cells> rows{with_common_headings(
      {"Name", "Type", "Total (s)", "Calls", "Per call", "Min", "Max", "% Kernels", "% Total", "Moved"})};
  for (const Row& row : summary.flat) {
    const Kind kind = row.identity.kind;
    if (!belongs(kind)) continue;
    const Timing& timing = row.timing;
    const auto calls = static_cast<double>(std::max<std::uint64_t>(timing.calls, 1));
    rows.push_back(with_common_cells(
        {row.identity.shown(), fmt::format("({})", type_text(kind)), seconds_text(row.seconds.mean),
         std::to_string(timing.calls), seconds_text(timing.seconds / calls), seconds_text(timing.min_seconds),
         seconds_text(timing.max_seconds),
         kind == Kind::copy || kind == Kind::section
             ? ""
             : percent_text(percent(row.seconds.mean, summary.kernel_seconds)),
         percent_text(percent(row.seconds.mean, summary.seconds.mean)),
         kind == Kind::copy ? bytes_text(timing.bytes) : ""},
        row, summary));
  }
  if (rows.size() == 1 && (summary.folded.rows > 0 || belongs(Kind::section))) return "";
  return fmt::format("{}:\n\n{}\n", title, rows.size() > 1 ? aligned(rows) : "none\n");
}

std::string memory(const Summary& summary) {
  std::vector<Cells> rows{{"Space", "Peak", "Bytes"}};
  for (const auto& [space, bytes] : summary.peak_bytes) {
    rows.push_back({space, bytes_text(static_cast<double>(bytes)), std::to_string(bytes)});
  }
  return fmt::format("Peak memory:\n\n{}\n", rows.size() > 1 ? aligned(rows) : "none\n");
}

std::string peak_views(const Summary& summary) {
  std::vector<Cells> rows{{"View", "Space", "Size", "% Peak"}};
  for (const auto& [space, views] : summary.peak_views) {
    for (const Allocation& view : views) {
      const auto bytes = static_cast<double>(view.bytes);
      rows.push_back({view.label, space, bytes_text(bytes),
                      percent_text(percent(bytes, static_cast<double>(summary.peak_bytes.at(space))))});
    }
  }
  return rows.size() > 1 ? fmt::format("Largest Views at the peak:\n\n{}\n", aligned(rows)) : "";
}

std::string totals(const Summary& summary) {
  const double whole = summary.seconds.mean;
  const auto time = [](const char* what, double seconds) {
    return Cells{what, seconds_text(seconds) + " seconds"};
  };
  return "Summary:\n\n" +
         aligned({time("Total Execution Time (incl. Kokkos + non-Kokkos):", whole),
                  time("Total Time in Kokkos kernels:", summary.kernel_seconds),
                  time("   -> Time outside Kokkos kernels:", std::max(0.0, whole - summary.kernel_seconds)),
                  time("   -> Of that, in copies:", summary.copy_seconds),
                  {"   -> Percentage in Kokkos kernels:",
                   percent_text(percent(summary.kernel_seconds, whole)) + " %"},
                  {"Total Calls to Kokkos Kernels:", std::to_string(summary.kernel_calls)}});
}

}  // namespace

std::string flat_report(const Profile& /*profile*/, const Summary& summary) {
  return preamble(summary) + table("Regions", summary, [](Kind kind) { return kind == Kind::region; }) +
         table("Kernels", summary, is_kernel) +
         table("Copies", summary, [](Kind kind) { return kind == Kind::copy; }) +
         table("Sections", summary, [](Kind kind) { return kind == Kind::section; }) +
         (summary.folded.rows > 0 ? folded_line(summary) + "\n" : "") + memory(summary) +
         peak_views(summary) + totals(summary);
}

}  // namespace ksparse::prof
