#include <llvm/ADT/StringExtras.h>

#include "model/files.hpp"
#include "output/formats.hpp"

namespace label_lint {
namespace {

std::string escaped(llvm::StringRef text, llvm::StringRef special) {
  std::string result;
  for (const char byte : text) {
    result += special.contains(byte) ? "%" + llvm::toHex(llvm::StringRef(&byte, 1)) : std::string(1, byte);
  }
  return result;
}

void annotate(std::ostream& out, const char* level, const std::string& title, const Note& note,
              const std::string& root) {
  out << "::" << level << " file=" << escaped(relative_to(note.where.file, root), "%\r\n:,");
  if (note.where.line != 0) out << ",line=" << note.where.line << ",col=" << note.where.column;
  out << ",title=" << title << "::" << escaped(note.message, "%\r\n") << '\n';
}

Note with_notes(const Finding& finding, const std::string& root) {
  std::string message = finding.message;
  if (!finding.suggestion.empty()) message += "\nsuggested label: \"" + finding.suggestion + '"';
  for (const Note& note : finding.notes) {
    message += "\n" + relative_to(note.where.file, root) + ":" + std::to_string(note.where.line) + ": " +
               note.message;
  }
  return {finding.where, message};
}

}  // namespace

void write_github(std::ostream& out, const Report& report, bool verbose) {
  for (const ParseFailure& failure : report.failures) {
    Note first = failure.errors.front();
    if (first.where.file.empty()) first.where.file = intern(failure.file);
    annotate(out, "error", "did not parse", first, report.root);
  }
  for (const Finding& finding : report.findings) {
    annotate(out, "error", finding.rule, with_notes(finding, report.root), report.root);
  }
  if (!verbose) return;
  for (const Finding& open : report.undecided) {
    annotate(out, "notice", open.rule + " (undecided)", with_notes(open, report.root), report.root);
  }
}

}  // namespace label_lint
