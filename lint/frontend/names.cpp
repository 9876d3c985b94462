#include "frontend/names.hpp"

#include <clang/AST/ASTLambda.h>
#include <llvm/ADT/StringExtras.h>

namespace label_lint {
using namespace clang;

std::vector<const NamedDecl*> scopes_of(const NamedDecl* decl) {
  std::vector<const NamedDecl*> scopes;
  for (const Decl* at = decl; !isa<TranslationUnitDecl>(at); at = cast<Decl>(at->getDeclContext())) {
    const auto* named = dyn_cast<NamedDecl>(at);
    const auto* space = dyn_cast<NamespaceDecl>(at);
    const auto* method = dyn_cast<CXXMethodDecl>(at);
    if (!named || named->getDeclName().isEmpty() || (space && space->isInline())) continue;
    if (!method || !isLambdaCallOperator(method)) scopes.push_back(named);
  }
  std::reverse(scopes.begin(), scopes.end());
  return scopes;
}

static std::string plain_name(const NamedDecl* decl) {
  if (const auto* made = dyn_cast<CXXConstructorDecl>(decl)) return made->getParent()->getNameAsString();
  if (const auto* ended = dyn_cast<CXXDestructorDecl>(decl))
    return "~" + ended->getParent()->getNameAsString();
  return decl->getNameAsString();
}

llvm::StringRef identifier_of(const NamedDecl* decl) {
  return decl && decl->getIdentifier() ? decl->getName() : llvm::StringRef();
}

std::string qualified_name(const NamedDecl* decl) {
  return llvm::join(llvm::map_range(scopes_of(decl), plain_name), "::");
}

bool is_named(const NamedDecl* decl, llvm::StringRef name) {
  name.consume_front("::");
  return decl->getIdentifier() && name.ends_with(decl->getName()) && qualified_name(decl) == name;
}

bool is_named(const NamedDecl* decl, const Names& names) {
  return llvm::any_of(names, [&](llvm::StringRef name) { return is_named(decl, name); });
}

llvm::StringRef top_namespace(const Decl* decl) {
  const auto* outermost = dyn_cast<NamespaceDecl>(decl);
  for (const DeclContext* at = decl->getDeclContext(); at; at = at->getParent()) {
    if (const auto* space = dyn_cast<NamespaceDecl>(at)) outermost = space;
  }
  return identifier_of(outermost);
}

bool never_returns(const std::vector<const FunctionDecl*>& callees) {
  return !callees.empty() && llvm::all_of(callees, [](const FunctionDecl* callee) {
    return callee->isNoReturn() || is_named(callee, "Kokkos::abort");
  });
}

}  // namespace label_lint
