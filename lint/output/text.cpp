#include "model/files.hpp"
#include "output/formats.hpp"
#include "rules/catalogue.hpp"

namespace label_lint {
namespace {

constexpr size_t max_shown = 20;

std::ostream& operator<<(std::ostream& out, const Location& where) {
  return out << where.file << ':' << where.line << ':' << where.column;
}

std::string counted(size_t count, const std::string& one, const std::string& many = "") {
  return std::to_string(count) + " " + (count == 1 ? one : many.empty() ? one + "s" : many);
}

void write_source_line(std::ostream& out, const Location& where, const Facts& facts) {
  const auto file = facts.files.find(where.file);
  if (file == facts.files.end()) return;
  const std::string_view line = line_at(file->second.text, where.offset);
  std::string number = std::to_string(where.line);
  number.insert(0, 5 - std::min<size_t>(5, number.size()), ' ');
  out << number << " | " << line << '\n' << std::string(number.size(), ' ') << " | ";
  for (const char byte : line.substr(0, where.column - 1)) {
    const bool continues_character = (byte & 0xC0) == 0x80;
    if (!continues_character) out << (byte == '\t' ? '\t' : ' ');
  }
  out << "^\n";
}

void write_finding(std::ostream& out, const Finding& finding, const char* severity, const Facts& facts) {
  out << finding.where << ": " << severity << ": " << finding.message << " [" << finding.rule << "]\n";
  write_source_line(out, finding.where, facts);
  if (!finding.suggestion.empty()) {
    out << finding.where << ": note: suggested label: \"" << finding.suggestion << '"'
        << (finding.edits.empty() ? " (no automatic fix here)\n" : "\n");
  }
  for (const Note& note : finding.notes) out << note.where << ": note: " << note.message << '\n';
}

void write_gaps(std::ostream& out, const Report& report) {
  for (const Note& branch : report.skipped_branches)
    out << branch.where << ": not seen: " << branch.message << '\n';
  for (const std::string& header : report.unseen_headers)
    out << header << ": not seen: no parsed file includes this public header\n";
  for (const std::string& source : report.unbuilt_sources)
    out << source << ": not seen: the compile database has no command for this file\n";
  for (const std::string& entry : report.stale_entries)
    out << "label-lint: stale in the baseline: " << entry << '\n';
}

void write_counts(std::ostream& out, const Report& report, bool verbose) {
  const Summary& summary = report.summary;
  out << "label-lint: " << counted(summary.files_parsed, "file") << " parsed";
  if (summary.files_consulted != 0) out << ", " << summary.files_consulted << " consulted";
  if (verbose && summary.files_cached != 0) out << " (" << summary.files_cached << " from the cache)";
  if (!report.failures.empty()) out << ", " << report.failures.size() << " with errors";
  out << "; " << counted(summary.launches, "launch", "launches") << " seen, " << summary.labelled
      << " labelled; " << report.undecided.size() << " undecided; "
      << counted(report.findings.size(), "finding");
  if (summary.suppressed != 0) out << ", " << summary.suppressed << " suppressed";
  if (summary.baselined != 0) out << ", " << summary.baselined << " in the baseline";
  if (summary.fixed != 0) out << ", " << summary.fixed << " fixed";
  if (summary.elsewhere != 0) out << ", " << summary.elsewhere << " more that the changes do not touch";
  out << '\n';
}

}  // namespace

void write_text(std::ostream& out, const Report& report, const Facts& facts, bool verbose) {
  for (const Finding& finding : report.findings) write_finding(out, finding, "warning", facts);
  if (!verbose) return;
  for (const Finding& finding : report.undecided) write_finding(out, finding, "undecided", facts);
}

void write_failures(std::ostream& out, const Report& report) {
  for (const ParseFailure& failure : report.failures) {
    for (size_t i = 0; i < std::min(failure.errors.size(), max_shown); ++i) {
      const Note& error = failure.errors[i];
      (error.where.file.empty() ? out << failure.file : out << error.where)
          << ": error: " << error.message << '\n';
    }
    out << "label-lint: " << failure.file << " did not parse (" << counted(failure.errors.size(), "error")
        << ")\n";
  }
}

void write_summary(std::ostream& out, const Report& report, bool verbose) {
  if (verbose) write_gaps(out, report);
  for (const std::string& file : report.changed_files) out << "label-lint: changed " << file << '\n';
  write_counts(out, report, verbose);
  const char* const ending = verbose ? "\n" : "; --verbose lists them\n";
  if (!report.undecided.empty()) {
    const size_t entries =
        std::count_if(report.undecided.begin(), report.undecided.end(),
                      [](const Finding& open) { return open.rule == rule::missing_region; });
    out << "label-lint: undecided: " << counted(report.undecided.size() - entries, "label") << ", "
        << counted(entries, "entry point") << ending;
  }
  if (!report.stale_entries.empty())
    out << "label-lint: the baseline has "
        << counted(report.stale_entries.size(), "stale entry", "stale entries") << ending;
  out << "label-lint: not seen: "
      << counted(report.skipped_branches.size(), "skipped #if branch", "skipped #if branches")
      << " with launches, " << counted(report.unseen_headers.size(), "public header");
  if (!report.unbuilt_sources.empty())
    out << ", " << counted(report.unbuilt_sources.size(), "source") << " without a compile command";
  const bool saw_all =
      report.skipped_branches.empty() && report.unseen_headers.empty() && report.unbuilt_sources.empty();
  out << (saw_all ? "\n" : ending);
}

}  // namespace label_lint
