#pragma once

#include <clang/Lex/Preprocessor.h>

#include <map>
#include <set>
#include <vector>

namespace label_lint {

/// What the preprocessor did that the AST does not show.
struct PreprocessorLog {
  /// Each inclusion of each file, with the branches skipped in it.
  std::map<clang::FileID, std::vector<clang::SourceRange>> inclusions;
  std::map<const clang::FileEntry*, std::set<const clang::FileEntry*>> includes;
  /// Where KOKKOS_FUNCTION, KOKKOS_LAMBDA and their kin are spelled. Host builds define them away.
  std::map<clang::FileID, std::set<unsigned>> device_marks;
  bool lacks_header = false;

  /// Records into this object, which must outlive the parse.
  void attach(clang::Preprocessor& preprocessor);

  /// Whether `from` is `to` or includes it, directly or not.
  bool reaches(const clang::FileEntry* from, const clang::FileEntry* to) const;
};

}  // namespace label_lint
