#pragma once

#include <clang/AST/DeclCXX.h>

#include <string>

#include "model/config.hpp"

namespace label_lint {

/// The named scopes of `decl` from the outermost, then `decl` itself.
std::vector<const clang::NamedDecl*> scopes_of(const clang::NamedDecl* decl);

/// Empty for operators, constructors and unnamed declarations.
llvm::StringRef identifier_of(const clang::NamedDecl* decl);

/// As a user writes it: no template arguments, no inline or unnamed namespaces, and no lambdas.
std::string qualified_name(const clang::NamedDecl* decl);

/// Whether `decl` has the qualified name `name`.
bool is_named(const clang::NamedDecl* decl, llvm::StringRef name);
bool is_named(const clang::NamedDecl* decl, const Names& names);

/// The name of the outermost namespace around `decl`, or of `decl` if it is one.
llvm::StringRef top_namespace(const clang::Decl* decl);

/// Whether there is a callee, and none returns.
bool never_returns(const std::vector<const clang::FunctionDecl*>& callees);

}  // namespace label_lint
