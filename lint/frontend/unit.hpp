#pragma once

#include <clang/AST/ASTContext.h>
#include <clang/AST/ExprCXX.h>
#include <llvm/ADT/DenseMap.h>

#include "frontend/preprocessor.hpp"
#include "model/config.hpp"
#include "model/facts.hpp"

namespace label_lint {

/// One parsed translation unit: which of its code is the project's, and how to name its places and functions.
class Unit {
 public:
  Unit(clang::ASTContext& context, clang::Preprocessor& source, const PreprocessorLog& record,
       const std::vector<Note>& parse_errors, const Config& settings, Facts& result);

  clang::ASTContext& ast;
  const clang::SourceManager& sources;
  clang::Preprocessor& preprocessor;
  const PreprocessorLog& log;
  const std::vector<Note>& errors;
  const Config& config;
  Facts& facts;

  /// Where the user wrote the token or, for one in a macro's body, the macro's name.
  Location locate(clang::SourceLocation location);
  /// Like `locate`, but in the macro's body if that is the project's.
  Location spelling(clang::SourceLocation location);
  bool in_macro_body(clang::SourceLocation location) const;
  llvm::StringRef text_of_file(clang::SourceLocation location) const;

  /// Whether the body of `decl` is read. Kokkos', RAJA's and unselected system headers' are not.
  bool is_project(const clang::Decl* decl);
  /// Whether `decl` is Kokkos' or RAJA's own, wherever it is installed.
  bool is_exempt(const clang::Decl* decl);
  /// Whether `decl` is read and is no dependency's.
  bool is_own(const clang::Decl* decl);
  bool is_reported(const Location& location) const { return reported_.count(location.file) != 0; }

  /// Whether a parse error may have cost `function` a statement. After a missing header or a fatal error,
  /// Clang drops them in silence.
  bool is_damaged(const Function& function) const;
  bool is_device_function(const clang::FunctionDecl* function) const;
  Target target(const clang::FunctionDecl* function);
  /// The same for a class template and all its instantiations.
  Key scope_key(const clang::DeclContext* scope);
  /// The declaration with the qualified name `name`, or null.
  const clang::NamedDecl* find(llvm::StringRef name) const;

  /// Adds the project's files to the facts. Call it last: a file named like Kokkos' own is the project's only
  /// if a function in it was read.
  void record_files();

 private:
  struct File {
    std::string_view path;
    bool project = false;
    bool own = false;
  };
  File file(clang::FileID id);
  Key key(const clang::FunctionDecl* function);

  llvm::DenseMap<clang::FileID, File> files_;
  std::set<std::string_view> reported_;
  llvm::DenseMap<const clang::FunctionDecl*, Key> keys_;
};

/// The function that is being read, or the variable whose initialiser is.
struct Scope {
  const clang::NamedDecl* decl = nullptr;
  const clang::Stmt* body = nullptr;
  std::string name;
  bool instantiated = false;
  bool in_kernel = false;
  bool in_wrapper = false;
  bool from_macro = false;

  /// The places of a function that a macro defines are in that macro.
  Location place(Unit& unit, clang::SourceLocation location) const {
    return from_macro ? unit.spelling(location) : unit.locate(location);
  }
};

/// Whether `test` holds for `root` or a statement under it.
template <class Test>
bool contains(const clang::Stmt* root, const Test& test) {
  return root && (test(root) || llvm::any_of(root->children(), [&](const clang::Stmt* child) {
                    return contains(child, test);
                  }));
}

}  // namespace label_lint
