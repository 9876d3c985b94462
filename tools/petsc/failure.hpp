#pragma once

// A set-up that the matrix's values defeat. PETSc's preconditioners then fail their solve and not the
// program, so that a time stepper or a line search can try other values.

#include "blocks.hpp"

#include <petscpc.h>

#include <functional>
#include <string>

namespace ksparse::petsc {

class Failure {
 public:
  /// Collective. Lets kernels reach `a.own`, and runs `set_up`. A numerical failure on any rank sets the
  /// failed reason on all, unless the user asked for an error. Whatever else it throws is an error of all
  /// ranks. `advice` is for a bad diagonal.
  PetscErrorCode attempt(PC pc, LocalBlocks& a, const std::string& advice,
                         const std::function<void()>& set_up);

  explicit operator bool() const { return !message_.empty(); }

  /// What a failed preconditioner does in place of an application. The infinities that it writes end the
  /// solve.
  static PetscErrorCode spoil(PC pc, Vec x, PCRichardsonConvergedReason* reason = nullptr);

  PetscErrorCode print(PetscViewer viewer) const;

 private:
  std::string message_;
};

}  // namespace ksparse::petsc
