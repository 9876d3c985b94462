#pragma once

// AIJ matrices whose products run in ksparse. All else that they do is PETSc's own.

#include "petsc.hpp"

namespace ksparse::petsc {

PetscErrorCode create_sequential_matrix(Mat matrix);
PetscErrorCode create_parallel_matrix(Mat matrix);

}  // namespace ksparse::petsc
