#include "fix/edits.hpp"

#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/xxhash.h>

#include "fix/format.hpp"
#include "model/files.hpp"

namespace label_lint {

EditPlan plan_edits(const std::vector<Finding>& findings, const Facts& facts) {
  std::set<Edit> all;
  for (const Finding& finding : findings) all.insert(finding.edits.begin(), finding.edits.end());
  EditPlan plan;
  for (Edit edit : all) {
    const std::string& text = facts.files.at(edit.file).text;
    if (llvm::StringRef(text).split('\n').first.ends_with("\r")) {
      edit.text = llvm::join(llvm::split(edit.text, '\n'), "\r\n");
    }
    std::vector<Edit>& edits = plan[edit.file];
    if (edits.empty() || edits.back().span.end <= edit.span.begin) edits.push_back(std::move(edit));
  }
  for (auto& [file, edits] : plan) edits = formatted(facts.files.at(file).text, std::move(edits));
  return plan;
}

std::string edited(std::string_view text, Span span, const std::vector<Edit>& edits) {
  std::string result;
  unsigned copied = span.begin;
  for (const Edit& edit : edits) {
    result.append(text.substr(copied, edit.span.begin - copied)).append(edit.text);
    copied = edit.span.end;
  }
  return result.append(text.substr(copied, span.end - copied));
}

void apply_edits(const EditPlan& plan, const Facts& facts) {
  for (const auto& [file, edits] : plan) {
    const std::string path(file);
    const SourceFile& parsed = facts.files.at(file);
    if (read_file(path) != parsed.text || llvm::xxh3_64bits(parsed.text) != parsed.hash)
      throw Error(path + " changed while it was checked; nothing was fixed");
    if (!llvm::sys::fs::can_write(path)) throw Error(path + " is read-only; nothing was fixed");
  }
  for (const auto& [file, edits] : plan) {
    const std::string& text = facts.files.at(file).text;
    replace_file(std::string(file), edited(text, {0, static_cast<unsigned>(text.size())}, edits));
  }
}

}  // namespace label_lint
