#pragma once

// Every difference between the supported versions of Clang.

#include <clang/AST/NestedNameSpecifier.h>
#include <clang/AST/Type.h>
#include <clang/Basic/Version.h>

namespace label_lint {

/// The type before the `::`, or null.
#if CLANG_VERSION_MAJOR >= 22
inline clang::QualType qualifier_type(clang::NestedNameSpecifier qualifier) {
  const bool is_type = qualifier && qualifier.getKind() == clang::NestedNameSpecifier::Kind::Type;
  return {is_type ? qualifier.getAsType() : nullptr, 0};
}
#else
inline clang::QualType qualifier_type(const clang::NestedNameSpecifier* qualifier) {
  return {qualifier ? qualifier->getAsType() : nullptr, 0};
}
#endif

}  // namespace label_lint
