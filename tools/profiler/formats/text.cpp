#include "formats/text.hpp"

#include <fmt/core.h>

namespace ksparse::prof {
namespace {

// In code points.
std::size_t width_of(const std::string& text) {
  return std::count_if(text.begin(), text.end(), [](unsigned char byte) { return (byte & 0xc0) != 0x80; });
}

}  // namespace

std::string seconds_text(double seconds) { return fmt::format("{:.6f}", seconds); }
std::string percent_text(double percent) { return fmt::format("{:.2f}", percent); }
std::string rate_text(std::optional<double> rate) { return rate ? fmt::format("{:.2f}", *rate) : ""; }

std::string bytes_text(double bytes) {
  if (bytes < 1024) return fmt::format("{:.0f} B", bytes);
  for (const char* unit : {"KiB", "MiB", "GiB"}) {
    bytes /= 1024;
    if (bytes < 1024) return fmt::format("{:.1f} {}", bytes, unit);
  }
  return fmt::format("{:.1f} TiB", bytes / 1024);
}

const char* type_text(Kind kind) {
  constexpr std::array names{"Region", "ParFor", "ParRed", "ParScan", "Copy", "Section"};
  return names[static_cast<int>(kind)];
}

std::string printable(const std::string& text) {
  std::string result;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto byte = static_cast<unsigned char>(text[at]);
    const bool is_c1_control = byte == 0xc2 && (text[at + 1] & 0xe0) == 0x80;
    if (byte >= ' ' && byte != 0x7f && !is_c1_control) {
      result += text[at];
    } else {
      result += fmt::format("\\x{:02x}", is_c1_control ? static_cast<unsigned char>(text[++at]) : byte);
    }
  }
  return result;
}

std::string aligned(std::vector<Cells> rows) {
  std::vector<std::size_t> widths(rows[0].size());
  std::vector<bool> is_used(widths.size());
  for (Cells& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      row[column] = printable(row[column]);
      widths[column] = std::max(widths[column], width_of(row[column]));
      if (&row != rows.data() && !row[column].empty()) is_used[column] = true;
    }
  }
  std::string text;
  for (const Cells& row : rows) {
    std::string line = row[0] + std::string(widths[0] - width_of(row[0]), ' ');
    for (std::size_t column = 1; column < row.size(); ++column) {
      if (is_used[column]) line += std::string(2 + widths[column] - width_of(row[column]), ' ') + row[column];
    }
    text += line.substr(0, line.find_last_not_of(' ') + 1) + '\n';
  }
  return text;
}

Cells with_common_headings(Cells headings) {
  headings.insert(headings.end(), {"Min/rank", "Mean/rank", "Max/rank", "Imbalance %", "GB/s", "GFLOP/s"});
  return headings;
}

Cells with_common_cells(Cells cells, const Row& row, const Summary& summary) {
  if (summary.ranks > 1) {
    cells.insert(cells.end(), {seconds_text(row.seconds.min), seconds_text(row.seconds.mean),
                               seconds_text(row.seconds.max), percent_text(row.seconds.imbalance())});
  } else {
    cells.resize(cells.size() + 4);
  }
  cells.insert(cells.end(), {rate_text(row.gigabytes_per_second()), rate_text(row.gigaflops_per_second())});
  return cells;
}

std::string folded_text(const Summary& summary) {
  const Folded& folded = summary.folded;
  if (folded.rows == 0) return "";
  std::string text =
      fmt::format("{} more {}: {} s, {}%", folded.rows, folded.rows == 1 ? "row" : "rows",
                  seconds_text(folded.seconds), percent_text(percent(folded.seconds, summary.seconds.mean)));
  if (folded.initialisations > 0)
    text += fmt::format("; Kokkos' initialisations: {}", folded.initialisations);
  if (folded.unlabelled > 0) text += fmt::format("; unlabelled: {}", folded.unlabelled);
  return text;
}

std::string folded_line(const Summary& summary) {
  if (summary.folded.rows == 0) return "";
  return "(" + folded_text(summary) +
         (summary.folded.is_limited_by_top ? ". --top 0 lifts the limit.)\n" : ".)\n");
}

std::string preamble(const Summary& summary) {
  std::string text =
      fmt::format("ksparse-prof: {}, {} s", printable(summary.title), seconds_text(summary.seconds.mean));
  if (summary.ranks > 1)
    text += fmt::format("; times are means over {} ranks, calls are totals", summary.ranks);
  for (const std::string& note : summary.notes) text += "\n! " + printable(note);
  return text + "\n\n";
}

}  // namespace ksparse::prof
