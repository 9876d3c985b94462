#pragma once

#include "frontend/unit.hpp"

namespace label_lint {

/// Plans edits that put a whole function body in a region, with the best spelling that the build has.
class RegionFixer {
 public:
  explicit RegionFixer(Unit& unit);

  /// No edits if the body cannot safely take a statement.
  RegionFix plan(const clang::FunctionDecl* function);

 private:
  bool is_visible(const clang::NamedDecl* decl, clang::SourceLocation from);

  Unit& unit_;
  bool has_scoped_region_header_;
  std::map<std::pair<const clang::FileEntry*, const clang::FileEntry*>, bool> reaches_;
};

}  // namespace label_lint
