#include "model/files.hpp"
#include "output/formats.hpp"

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

}  // namespace

void write_text(std::ostream& out, const Report& report, const Facts& facts) {
  for (const Finding& finding : report.findings) write_finding(out, finding, "warning", facts);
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

void write_summary(std::ostream& out, const Report& report) {
  for (const Note& branch : report.skipped_branches)
    out << branch.where << ": not seen: " << branch.message << '\n';
  const std::vector<std::string>& headers = report.unseen_headers;
  for (size_t i = 0; i < std::min(headers.size(), max_shown); ++i) {
    out << headers[i] << ": not seen: no parsed file includes this public header\n";
  }
  if (headers.size() > max_shown)
    out << "label-lint: and " << headers.size() - max_shown << " more; --format json lists all\n";
  const Summary& summary = report.summary;
  out << "label-lint: " << counted(summary.files_parsed, "file") << " parsed";
  if (!report.failures.empty()) out << ", " << report.failures.size() << " with errors";
  out << "; " << counted(summary.launches, "launch", "launches") << " seen, " << summary.labelled
      << " labelled; " << report.undecided.size() << " undecided; "
      << counted(report.findings.size(), "finding");
  if (summary.suppressed != 0) out << ", " << summary.suppressed << " suppressed";
  if (summary.baselined != 0) out << ", " << summary.baselined << " in the baseline";
  if (summary.fixed != 0) out << ", " << summary.fixed << " fixed";
  out << "\nlabel-lint: not seen: "
      << counted(report.skipped_branches.size(), "skipped #if branch", "skipped #if branches")
      << " with launches, " << counted(report.unseen_headers.size(), "public header") << '\n';
}

}  // namespace label_lint
