// The flat rows, as RFC 4180 has them.
#include "formats/formats.hpp"

#include <fmt/core.h>

namespace ksparse::prof {
namespace {

// A leading apostrophe keeps a spreadsheet from taking a label for a formula.
std::string text_cell(const std::string& text) {
  const std::size_t first = text.find_first_not_of(' ');
  const bool is_like_formula = first != std::string::npos && text.find_first_of("=+-@\t\r\n") == first;
  std::string cell = is_like_formula ? "\"'" : "\"";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  return cell + '"';
}

std::string rate_cell(std::optional<double> rate) { return rate ? fmt::format("{}", *rate) : ""; }

}  // namespace

std::string csv_report(const Profile& profile, const Summary& summary) {
  const bool is_partial =
      std::any_of(profile.begin(), profile.end(), [](const Process& p) { return p.is_partial(); });
  std::string text =
      "name,kind,unlabelled,calls,seconds,exclusive_seconds,min_seconds,max_seconds,rank_min_seconds,"
      "rank_max_seconds,imbalance_percent,bytes,flops,gb_per_second,gflop_per_second,partial,location,"
      "object\n";
  for (const Row& row : summary.flat) {
    text += fmt::format("{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{},{}\n",
                        text_cell(row.identity.name), name_of(row.identity.kind), row.identity.is_unlabelled,
                        row.timing.calls, row.seconds.mean, row.exclusive_seconds, row.timing.min_seconds,
                        row.timing.max_seconds, row.seconds.min, row.seconds.max, row.seconds.imbalance(),
                        row.timing.bytes, row.timing.flops, rate_cell(row.gigabytes_per_second()),
                        rate_cell(row.gigaflops_per_second()), is_partial, text_cell(row.identity.location),
                        text_cell(row.identity.object));
  }
  return text;
}

}  // namespace ksparse::prof
