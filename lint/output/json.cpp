#include <llvm/Support/FormatVariadic.h>
#include <llvm/Support/JSON.h>

#include "model/files.hpp"
#include "output/formats.hpp"

namespace label_lint {
namespace {

llvm::json::Object json_of(const Note& note) {
  return llvm::json::Object{{"file", as_utf8(note.where.file)},
                            {"line", note.where.line},
                            {"column", note.where.column},
                            {"message", as_utf8(note.message)}};
}

llvm::json::Array json_of(const std::vector<Note>& notes) {
  llvm::json::Array list;
  for (const Note& note : notes) list.push_back(json_of(note));
  return list;
}

llvm::json::Array json_of(const std::vector<std::string>& texts) {
  llvm::json::Array list;
  for (const std::string& text : texts) list.push_back(as_utf8(text));
  return list;
}

llvm::json::Array json_of(const std::vector<Finding>& findings) {
  llvm::json::Array list;
  for (const Finding& finding : findings) {
    llvm::json::Object entry = json_of(Note{finding.where, finding.message});
    entry["rule"] = finding.rule;
    entry["function"] = as_utf8(finding.function);
    entry["fingerprint"] = finding.fingerprint;
    entry["fixable"] = !finding.edits.empty();
    entry["notes"] = json_of(finding.notes);
    if (!finding.suggestion.empty()) entry["suggestion"] = as_utf8(finding.suggestion);
    list.push_back(std::move(entry));
  }
  return list;
}

}  // namespace

void write_json(std::ostream& out, const Report& report) {
  using llvm::json::Object;
  llvm::json::Array failures;
  for (const ParseFailure& failure : report.failures) {
    failures.push_back(Object{{"file", as_utf8(failure.file)}, {"errors", json_of(failure.errors)}});
  }
  const Summary& summary = report.summary;
  const llvm::json::Value document =
      Object{{"version", 1},
             {"findings", json_of(report.findings)},
             {"undecided", json_of(report.undecided)},
             {"parse_failures", std::move(failures)},
             {"not_seen", Object{{"branches", json_of(report.skipped_branches)},
                                 {"headers", json_of(report.unseen_headers)},
                                 {"sources", json_of(report.unbuilt_sources)}}},
             {"changed_files", json_of(report.changed_files)},
             {"summary", Object{{"files_parsed", summary.files_parsed},
                                {"files_consulted", summary.files_consulted},
                                {"files_failed", report.failures.size()},
                                {"launches", summary.launches},
                                {"labelled", summary.labelled},
                                {"entry_points", summary.entry_points},
                                {"undecided", report.undecided.size()},
                                {"findings", report.findings.size()},
                                {"suppressed", summary.suppressed},
                                {"baselined", summary.baselined},
                                {"stale", report.stale_entries.size()},
                                {"elsewhere", summary.elsewhere},
                                {"fixed", summary.fixed}}}};
  out << llvm::formatv("{0:2}\n", document).str();
}

}  // namespace label_lint
