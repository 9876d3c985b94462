#pragma once

// Name lookup in code that nothing instantiates. A dependent name is looked up in the class template that it
// names and in that template's specialisations. On resolved code these give the compiler's own answers.

#include <clang/AST/DeclTemplate.h>
#include <clang/AST/ExprCXX.h>

#include <vector>

namespace label_lint {

using Records = std::vector<const clang::CXXRecordDecl*>;
using Functions = std::vector<const clang::FunctionDecl*>;
using Arguments = std::vector<const clang::Expr*>;

/// Without parentheses, implicit conversions, temporaries and copies.
const clang::Expr* bare(const clang::Expr* expression);

/// The local or global variable that `expression` names, or null.
const clang::VarDecl* variable_of(const clang::Expr* expression);

/// The lambda that `expression` is, or that the variable it names starts as.
const clang::LambdaExpr* lambda_of(const clang::Expr* expression);

/// The canonical type without references, with `typename X<T>::name` followed where possible. May be null.
clang::QualType settle(clang::QualType type);
clang::QualType type_of(const clang::Expr* expression);

/// The classes that `type` may be.
Records records_of(clang::QualType type);

/// With packs spread out.
std::vector<clang::TemplateArgument> template_arguments(clang::QualType type);
/// Those of them that are types.
std::vector<clang::QualType> type_arguments(clang::QualType type);

/// The first template argument of `type`, if it is a `std` smart pointer or optional; else null.
clang::QualType held_type(clang::QualType type);

std::vector<const clang::NamedDecl*> members_of(const Records& records, clang::DeclarationName name);

/// The classes in which a dependent member or qualified name is looked up.
Records owners_of(const clang::Expr* name);

/// The declarations that a name or a member access may refer to.
std::vector<const clang::NamedDecl*> declarations_of(const clang::Expr* name);

/// The functions among `declarations` that can take `arguments`, by their number.
Functions viable(const std::vector<const clang::NamedDecl*>& declarations, const Arguments& arguments);
Functions callees_of(const clang::CallExpr* call);

/// The identifier before the call's parentheses, and where it stands.
llvm::StringRef callee_name(const clang::CallExpr* call);
clang::SourceLocation callee_location(const clang::CallExpr* call);

/// The arguments written in a call, a construction or an initialiser.
Arguments arguments_of(const clang::Stmt* statement);
bool has_pack(const Arguments& arguments);

/// The default argument of a parameter, or null.
const clang::Expr* default_of(const clang::FunctionDecl* function, unsigned position);

}  // namespace label_lint
