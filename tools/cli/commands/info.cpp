#include "commands/job.hpp"
#include "input/survey.hpp"
#include "output/destinations.hpp"
#include "output/plots.hpp"

#include <ksparse/io/files.hpp>

#include <fmt/core.h>

#include <cmath>

namespace ksparse::cli {
namespace {

void report_symmetry(Report& report, const HostMatrix& a, const Survey& found) {
  report.say("symmetry", a.rows != a.cols              ? "none: not square"
                         : found.is_hermitian          ? self_adjoint(a)
                         : found.is_symmetric          ? "complex symmetric, not Hermitian"
                         : found.is_skew               ? "skew-symmetric"
                         : found.has_symmetric_pattern ? "not symmetric, but its pattern is"
                                                       : "not symmetric, nor is its pattern");
  report.set("symmetric", found.is_symmetric);
  report.set("hermitian", found.is_hermitian);
  report.set("skew_symmetric", found.is_skew);
  report.set("symmetric_pattern", found.has_symmetric_pattern);
}

void report_diagonal(Report& report, const HostMatrix& a, const Survey& found) {
  const std::int64_t other =
      std::min(a.rows, a.cols) - found.positive_diagonal - found.zero_diagonal - found.absent_diagonal;
  report.say("diagonal",
             fmt::format("{} positive, {} {}, {} zero, {} absent; dominant in {}", found.positive_diagonal,
                         other, a.is_complex || found.first_not_finite ? "other" : "negative",
                         found.zero_diagonal, found.absent_diagonal, counted(found.dominant_rows, "row")));
  report.set("diagonal/positive", found.positive_diagonal);
  report.set("diagonal/other", other);
  report.set("diagonal/zero", found.zero_diagonal);
  report.set("diagonal/absent", found.absent_diagonal);
  report.set("diagonal/dominant_rows", found.dominant_rows);
}

/// What often explains a solve that fails, or one that gives a surprising answer.
void report_pitfalls(Report& report, const Survey& found) {
  const double span =
      found.least_diagonal > 0 ? std::log10(found.largest_diagonal) - std::log10(found.least_diagonal) : 0;
  if (found.rows_sum_to_zero)
    report.say("note", "every row sums to zero, so the matrix is singular; solve with --null-space constant");
  if (span >= 6 && std::isfinite(span)) {
    report.say(
        "note",
        fmt::format("the diagonal spans {:.0f} orders of magnitude, from {:.1e} to {:.1e}, so |b - A x| "
                    "alone says little of the error",
                    span, found.least_diagonal, found.largest_diagonal));
  }
  if (!found.only_triangle.empty()) {
    report.say(
        "note",
        fmt::format("only the {} triangle is stored; if it stands for a symmetric matrix, the file must "
                    "be declared symmetric, not general",
                    found.only_triangle));
  }
  report.set("rows_sum_to_zero", found.rows_sum_to_zero);
  report.set("one_triangle", !found.only_triangle.empty());
  report.set("diagonal_magnitudes/min", found.least_diagonal);
  report.set("diagonal_magnitudes/max", found.largest_diagonal);
}

void report_rows(Report& report, const HostMatrix& a, const Survey& found) {
  const double mean =
      static_cast<double>(a.entries()) / static_cast<double>(std::max<std::int64_t>(a.rows, 1));
  report.say("rows", fmt::format("{} to {} entries, {:.1f} on average; bandwidth {}", found.shortest_row,
                                 found.longest_row, mean, found.bandwidth));
  report.set("row_lengths/min", found.shortest_row);
  report.set("row_lengths/mean", mean);
  report.set("row_lengths/max", found.longest_row);
  report.set("bandwidth", found.bandwidth);
  report.set("finite", !found.first_not_finite);
  if (const auto at = found.first_not_finite) {
    report.say("values", fmt::format("not all finite: see row {}, column {}", at->row, at->column));
  }
}

void report_storage(Report& report, const char* heading, const std::string& key, const Storage& storage) {
  std::string text = fmt::format("{}, since {}; {} bytes", to_string(storage.choice.kind),
                                 storage.choice.reason, storage.bytes);
  const char* separator = "; entries: ";
  const auto add = [&](const char* name, const char* words, std::int64_t count) {
    report.set(key + '/' + name, count);
    if (count > 0) text += fmt::format("{}{} {}", std::exchange(separator, ", "), count, words);
  };
  add("shared_offsets", "with shared offsets", storage.shared_offsets);
  add("mirrored", "of them mirrored", storage.mirrored);
  add("narrow_columns", "with 16-bit columns", storage.narrow_columns);
  add("wide_columns", "with 32-bit columns", storage.wide_columns);
  add("long_rows", "in long rows", storage.long_rows);
  add("padding", "of padding", storage.padding);
  report.set(key + "/bytes", storage.bytes);
  report.say(heading, text);
}

}  // namespace

int info(Job& job) {
  const Request& request = job.request;
  const HostMatrix& a = job.a;
  const Survey found = survey(a);
  report_symmetry(job.report, a, found);
  report_diagonal(job.report, a, found);
  report_rows(job.report, a, found);
  report_pitfalls(job.report, found);

  // A matrix that the smoother would refuse is still described.
  auto input = a.rows > a.cols && !request.smoother.ordering ? std::nullopt : load_smoother(request, a);
  if (input) input->options.missing_diagonal = MissingDiagonal::skip;
  job.upload({input && input->is_complex()});
  report_storage(job.report, "plan", "plan_storage", job.set_up_plan());
  const auto smoother = job.set_up_smoother(input);
  if (smoother) report_storage(job.report, "", "smoother_storage", smoother->storage);
  job.report_times();

  job.write_ordering();
  if (request.plot) {
    const auto order = smoother ? std::optional(job.device->sweep_order()) : std::nullopt;
    write_text(*request.plot, pattern_plot(title_of(request), a, order));
  }
  if (request.output) write_host_matrix(*request.output, a);
  return 0;
}

}  // namespace ksparse::cli
