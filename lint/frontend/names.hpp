#pragma once

#include <clang/AST/DeclCXX.h>

#include <string>

#include "model/config.hpp"

namespace label_lint {

/// Empty for operators, constructors and unnamed declarations.
llvm::StringRef identifier_of(const clang::NamedDecl* decl);

/// As a user writes it: no template arguments, no inline or unnamed namespaces, and no lambdas.
std::string qualified_name(const clang::NamedDecl* decl);

/// Whether `decl` has the qualified name `name`.
bool is_named(const clang::NamedDecl* decl, llvm::StringRef name);
bool is_named(const clang::NamedDecl* decl, const Names& names);

/// The name of the outermost namespace around `decl`, or of `decl` if it is one.
llvm::StringRef top_namespace(const clang::Decl* decl);

/// `Namespace::function` or `Namespace::Class::method`, valid in the label grammar. `file` stands in for a
/// missing namespace.
std::string label_stem(const clang::NamedDecl* decl, const Config& config, llvm::StringRef file);

}  // namespace label_lint
