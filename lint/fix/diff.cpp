#include <llvm/ADT/StringRef.h>
#include <llvm/ADT/iterator_range.h>

#include "fix/edits.hpp"
#include "model/files.hpp"

namespace label_lint {
namespace {

constexpr size_t context_lines = 3;

std::vector<llvm::StringRef> lines_of(llvm::StringRef text) {
  std::vector<llvm::StringRef> lines;
  while (!text.empty()) {
    lines.push_back(text.take_front(std::min(text.find('\n'), text.size() - 1) + 1));
    text = text.drop_front(lines.back().size());
  }
  return lines;
}

/// The edits on the old lines [first, last), counted from 0.
struct Change {
  size_t first = 0;
  size_t last = 0;
  std::vector<Edit> edits;
};

std::vector<Change> changes_of(llvm::StringRef text, const std::vector<Edit>& edits) {
  std::vector<Change> changes;
  for (const Edit& edit : edits) {
    const size_t line = text.take_front(edit.span.begin).count('\n');
    if (changes.empty() || changes.back().last <= line) changes.push_back({line, line + 1, {}});
    changes.back().last = text.take_front(edit.span.end).count('\n') + 1;
    changes.back().edits.push_back(edit);
  }
  return changes;
}

struct Hunk {
  std::string body;
  size_t old_count = 0;
  size_t new_count = 0;

  void add(char sign, llvm::StringRef line) {
    body += sign + line.str() + (line.ends_with("\n") ? "" : "\n\\ No newline at end of file\n");
    if (sign != '+') ++old_count;
    if (sign != '-') ++new_count;
  }

  /// Lines that both texts start or end with are context.
  void replace(llvm::StringRef old_text, llvm::StringRef new_text) {
    const std::vector<llvm::StringRef> before = lines_of(old_text);
    const std::vector<llvm::StringRef> after = lines_of(new_text);
    const auto [old_first, new_first] =
        std::mismatch(before.begin(), before.end(), after.begin(), after.end());
    const auto [old_last, new_last] = std::mismatch(before.rbegin(), std::make_reverse_iterator(old_first),
                                                    after.rbegin(), std::make_reverse_iterator(new_first));
    for (const llvm::StringRef line : llvm::make_range(before.begin(), old_first)) add(' ', line);
    for (const llvm::StringRef line : llvm::make_range(old_first, old_last.base())) add('-', line);
    for (const llvm::StringRef line : llvm::make_range(new_first, new_last.base())) add('+', line);
    for (const llvm::StringRef line : llvm::make_range(old_last.base(), before.end())) add(' ', line);
  }
};

std::string hunks_of(llvm::StringRef text, const std::vector<Edit>& edits) {
  const std::vector<llvm::StringRef> lines = lines_of(text);
  const std::vector<Change> changes = changes_of(text, edits);
  std::string result;
  size_t growth = 0;
  for (auto change = changes.begin(); change != changes.end();) {
    const size_t first = change->first - std::min(change->first, context_lines);
    Hunk hunk;
    for (size_t line = first, end = change->last; line < std::min(end, lines.size()); ++line) {
      if (change == changes.end() || line != change->first) {
        hunk.add(' ', lines[line]);
        continue;
      }
      const auto begin = static_cast<unsigned>(lines[line].begin() - text.begin());
      line = std::min(change->last, lines.size()) - 1;
      const Span span{begin, static_cast<unsigned>(lines[line].end() - text.begin())};
      hunk.replace(text.slice(span.begin, span.end), edited(text, span, change->edits));
      end = change->last + context_lines;
      ++change;
      if (change != changes.end() && change->first <= end + context_lines) end = change->last;
    }
    result += "@@ -" + std::to_string(first + 1) + "," + std::to_string(hunk.old_count) + " +" +
              std::to_string(first + growth + 1) + "," + std::to_string(hunk.new_count) + " @@\n" + hunk.body;
    growth += hunk.new_count - hunk.old_count;
  }
  return result;
}

}  // namespace

std::string unified_diff(const EditPlan& plan, const Facts& facts, const std::string& root) {
  std::string diff;
  for (const auto& [file, edits] : plan) {
    // A tab ends a name that holds a space.
    std::string name = llvm::StringRef(relative_to(file, root)).ltrim('/').str();
    name += name.find(' ') == std::string::npos ? "\n" : "\t\n";
    diff.append("--- a/").append(name).append("+++ b/").append(name).append(
        hunks_of(facts.files.at(file).text, edits));
  }
  return diff;
}

}  // namespace label_lint
