#pragma once

// MatPtAP of two aijksparse matrices, which is most of GAMG's set-up.

#include "petsc.hpp"

namespace ksparse::petsc {

/// Gives a seqaij or mpiaij matrix our MatPtAP, and gives it PETSc's back.
PetscErrorCode install_ptap(Mat matrix, bool is_parallel);
PetscErrorCode remove_ptap(Mat matrix, bool is_parallel);

}  // namespace ksparse::petsc
