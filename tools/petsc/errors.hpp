#pragma once

// Exceptions as PETSc errors. None may unwind through PETSc's C.

#include "petsc.hpp"

#include <exception>
#include <string>

namespace ksparse::petsc {

/// Returns what `work` returns, or raises what it throws as an error of this rank.
template <class Work>
PetscErrorCode guarded(Work work) {
  try {
    return work();
  } catch (const std::exception& error) {
    SETERRQ(PETSC_COMM_SELF, PETSC_ERR_LIB, "%s", error.what());
  }
}

/// Collective. Replaces `fault` by that of the lowest rank that has one, if any does.
PetscErrorCode share_first(MPI_Comm comm, std::string& fault);

/// Collective. If any rank has a fault, every rank raises that of the lowest such rank, so that none goes on
/// to wait for one that has left.
PetscErrorCode raise_together(MPI_Comm comm, std::string fault);

}  // namespace ksparse::petsc
