#include "fix/format.hpp"

#include <clang/Format/Format.h>

#include <iostream>
#include <set>

#include "fix/edits.hpp"

namespace label_lint {

std::vector<Edit> formatted(const std::string& text, std::vector<Edit> edits) {
  const std::string_view file = edits.front().file;
  // The project may use a later clang-format, whose new options are passed over.
  auto style = clang::format::getStyle("file", file, "none", text, nullptr, /*AllowUnknownOptions=*/true);
  if (!style) {
    static std::set<std::string> said;
    const std::string cause = llvm::toString(style.takeError());
    if (said.insert(cause).second) std::cerr << "label-lint: the fixes are not formatted: " << cause << '\n';
    return edits;
  }
  if (style->DisableFormat) return edits;
  style->BreakStringLiterals = false;  // a label must stay whole to be found by a search

  // Each edit refers to the text that the later ones have already changed.
  clang::tooling::Replacements all;
  std::vector<clang::tooling::Range> touched;
  unsigned growth = 0;
  for (const Edit& edit : llvm::reverse(edits)) {
    all = all.merge(
        clang::tooling::Replacements({file, edit.span.begin, edit.span.end - edit.span.begin, edit.text}));
  }
  for (const Edit& edit : edits) {
    // Without the line breaks at its ends, which would bring in the lines around it.
    const llvm::StringRef core = llvm::StringRef(edit.text).trim();
    touched.emplace_back(edit.span.begin + growth + (core.data() - edit.text.data()), core.size());
    growth += edit.text.size() - (edit.span.end - edit.span.begin);
  }
  const std::string fixed = edited(text, {0, static_cast<unsigned>(text.size())}, edits);
  edits.clear();
  for (const auto& change : all.merge(clang::format::reformat(*style, fixed, touched, file))) {
    edits.push_back({file,
                     {change.getOffset(), change.getOffset() + change.getLength()},
                     change.getReplacementText().str()});
  }
  return edits;
}

}  // namespace label_lint
