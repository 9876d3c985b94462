// One page that needs nothing else. Labels appear only as escaped text, never in its script.
#include "formats/formats.hpp"
#include "formats/text.hpp"

#include "html_assets.hpp"

#include <fmt/core.h>

namespace ksparse::prof {
namespace {

std::string escaped(const std::string& text) {
  std::string html;
  for (const char c : printable(text)) {
    const bool is_markup = c == '&' || c == '<' || c == '>' || c == '"' || c == '\'';
    html += is_markup ? fmt::format("&#{};", static_cast<int>(c)) : std::string(1, c);
  }
  return html;
}

const char* class_of(const Identity& identity) {
  if (identity.is_unlabelled) return "unlabelled";
  return is_kernel(identity.kind) ? "kernel" : name_of(identity.kind);
}

std::string facts_of(double seconds, const Summary& summary) {
  return fmt::format("{} s, {}% of the run", seconds_text(seconds),
                     percent_text(percent(seconds, summary.seconds.mean)));
}

// A frame is as wide as its share of its parent, and holds its bar above its children.
std::string frame(const char* css_class, const std::string& name, const std::string& facts, double width,
                  const std::string& children) {
  return fmt::format(R"(<div class="frame" style="--share:{:.4f}%"><button class="{}" title="{}&#10;{}">)"
                     R"(<bdi>{}</bdi></button><div class="inner">{}</div></div>)",
                     width, css_class, escaped(name), facts, escaped(name), children);
}

// The frames of `rows`, which share `seconds`. With `is_host_code`, what they leave gets a bar too.
std::string frames(const std::vector<Row>& rows, double seconds, bool is_host_code, const Summary& summary) {
  double inside = 0;
  for (const Row& row : rows) inside += row.identity.kind == Kind::section ? 0 : row.seconds.mean;
  const double whole = std::max(seconds, inside);  // threads can add up to more
  std::string html;
  for (const Row& row : rows) {
    if (row.identity.kind == Kind::section) continue;
    std::string facts = fmt::format("{}, {} calls", facts_of(row.seconds.mean, summary), row.timing.calls);
    if (row.gigabytes_per_second()) facts += ", " + rate_text(row.gigabytes_per_second()) + " GB/s";
    html += frame(class_of(row.identity), row.identity.shown(), facts, percent(row.seconds.mean, whole),
                  frames(row.children, row.seconds.mean, row.identity.kind == Kind::region, summary));
  }
  if (is_host_code && seconds > inside)
    html += frame("outside", "outside kernels", facts_of(seconds - inside, summary),
                  percent(seconds - inside, whole), "");
  return html;
}

std::string flame_graph(const Summary& summary) {
  return R"(<h2>Flame graph</h2><p class="hint"><i class="region"></i>region <i class="kernel"></i>kernel )"
         R"(<i class="unlabelled"></i>unlabelled kernel <i class="copy"></i>copy <i class="outside"></i>outside )"
         R"(kernels. Click a bar to zoom.</p><div id="flame">)" +
         frame("whole", summary.title, seconds_text(summary.seconds.mean) + " s", 100,
               frames(summary.tree, summary.seconds.mean, true, summary)) +
         R"(</div><p id="pointed" class="hint"></p>)";
}

std::string cell(double value, const std::string& text) {
  return fmt::format(R"(<td data-value="{}">{}</td>)", value, text);
}
std::string time_cell(double seconds) { return cell(seconds, seconds_text(seconds)); }
std::string percent_cell(double share) { return cell(share, percent_text(share)); }

std::string rows_table(const Summary& summary) {
  Cells headings{"Name", "Type", "Calls", "Time (s)", "Self (s)", "% of run", "Min call", "Max call"};
  if (summary.ranks > 1) headings.insert(headings.end(), {"Min/rank", "Max/rank", "Imbalance %"});
  headings.insert(headings.end(), {"GB/s", "GFLOP/s"});
  std::string html = R"(<h2>Regions, kernels and copies</h2><div class="wide"><table id="rows"><thead><tr>)";
  for (const std::string& heading : headings) {
    html += fmt::format("<th{}><button>{}</button></th>",
                        heading == "Time (s)" ? R"( aria-sort="descending")" : "", heading);
  }
  html += "</tr></thead><tbody>\n";

  double fastest = 0;
  for (const Row& row : summary.flat) fastest = std::max(fastest, row.gigabytes_per_second().value_or(0));
  for (const Row& row : summary.flat) {
    html += fmt::format(R"(<tr><td><i class="{}"></i>{}</td><td>{}</td>)", class_of(row.identity),
                        escaped(row.identity.shown()), type_text(row.identity.kind));
    html += cell(static_cast<double>(row.timing.calls), std::to_string(row.timing.calls)) +
            time_cell(row.seconds.mean) + time_cell(row.exclusive_seconds) +
            percent_cell(percent(row.seconds.mean, summary.seconds.mean)) +
            time_cell(row.timing.min_seconds) + time_cell(row.timing.max_seconds);
    if (summary.ranks > 1)
      html += time_cell(row.seconds.min) + time_cell(row.seconds.max) + percent_cell(row.seconds.imbalance());
    const double bandwidth = row.gigabytes_per_second().value_or(0);
    html += fmt::format(R"(<td class="bandwidth" data-value="{}" style="--share:{:.1f}%">{}</td>)", bandwidth,
                        percent(bandwidth, fastest), rate_text(row.gigabytes_per_second()));
    html += cell(row.gigaflops_per_second().value_or(0), rate_text(row.gigaflops_per_second())) + "</tr>\n";
  }
  return html + fmt::format(R"(</tbody></table></div><p class="hint">{}</p>)", escaped(folded_text(summary)));
}

std::string views_table(const Summary& summary) {
  std::string rows;
  for (const auto& [space, views] : summary.peak_views) {
    for (const Allocation& view : views) {
      rows += fmt::format("<tr><td>{}</td><td>{}</td><td>{}</td></tr>\n", escaped(view.label), escaped(space),
                          bytes_text(static_cast<double>(view.bytes)));
    }
  }
  if (rows.empty()) return "";
  return R"(<h2>Largest Views at the memory peak</h2><table id="views"><thead><tr><th>View</th><th>Space</th>)"
         "<th>Size</th></tr></thead><tbody>" +
         rows + "</tbody></table>";
}

std::string pair(const std::string& key, const std::string& value) {
  return fmt::format("<dt>{}</dt><dd>{}</dd>\n", escaped(key), escaped(value));
}

std::string overview(const Summary& summary) {
  std::string html = fmt::format("<h1>{}</h1>", escaped(summary.title));
  for (const std::string& note : summary.notes)
    html += fmt::format(R"(<p class="note">{}</p>)", escaped(note));
  html += "<dl>" + pair("Time", seconds_text(summary.seconds.mean) + " s") +
          pair("In kernels", fmt::format("{} s ({}%), {} calls", seconds_text(summary.kernel_seconds),
                                         percent_text(percent(summary.kernel_seconds, summary.seconds.mean)),
                                         summary.kernel_calls));
  if (summary.ranks > 1)
    html += pair("Ranks", fmt::format("{}; times are means, calls are totals", summary.ranks));
  for (const auto& [space, bytes] : summary.peak_bytes)
    html += pair("Peak memory, " + space, bytes_text(static_cast<double>(bytes)));
  return html + R"(</dl><p id="finder"><input id="search" type="search" placeholder="Search names" )"
                R"(aria-label="Search names"> <span id="found" class="hint" role="status"></span></p>)";
}

// Kokkos declares dozens of settings, so they are folded away.
std::string bill(const Summary& summary) {
  std::string ours, declared;
  for (const auto& [key, value] : summary.configuration)
    (key.rfind("metadata.", 0) == 0 ? declared : ours) += pair(key, value);
  return fmt::format(
      R"(<h2>Bill of materials</h2><div id="bill"><dl>{}</dl><details><summary>Metadata declared by Kokkos )"
      "and the program</summary><dl>{}</dl></details></div>",
      ours, declared);
}

}  // namespace

std::string html_report(const Profile& /*profile*/, const Summary& summary) {
  return fmt::format(
      R"(<!DOCTYPE html><html lang="en"><head><meta charset="utf-8"><meta name="viewport" content="width=device-width">)"
      "<title>Profile of "
      "{}</title><style>{}</style></head><body>\n{}\n{}\n{}\n{}\n<script>{}</script></body></html>\n",
      escaped(summary.title), page_style, overview(summary), flame_graph(summary),
      rows_table(summary) + views_table(summary), bill(summary), page_script);
}

}  // namespace ksparse::prof
