#pragma once

// What a function does with its parameters: which it passes on unchanged, and which it calls.

#include "frontend/lookup.hpp"
#include "frontend/unit.hpp"

namespace label_lint {

/// The parameter that `expression` passes on, through moves, local copies and conversions between strings.
const clang::ParmVarDecl* source_of(const clang::Expr* expression);

Parameter parameter_of(Unit& unit, const clang::ParmVarDecl* parameter);

/// Records the parameters that a launch takes as its `label` and runs as its `kernel`. Either may be null.
void record_launch_parameters(Unit& unit, const clang::Expr* label, const clang::Expr* kernel);

/// Tells a callback, which runs during the call, from a callable that is only stored.
class Callbacks {
 public:
  explicit Callbacks(Unit& unit) : unit_(unit) {}

  /// Whether `function` may call its parameter before it returns. It may if its body is not here.
  bool invokes(const clang::FunctionDecl* function, unsigned position);
  /// Whether any function that `call` may go to does.
  bool runs_argument(const clang::CallExpr* call, unsigned position);

 private:
  bool invokes(const clang::Stmt* statement, const clang::ParmVarDecl* parameter);

  Unit& unit_;
  llvm::DenseMap<const clang::ParmVarDecl*, bool> answers_;
};

}  // namespace label_lint
