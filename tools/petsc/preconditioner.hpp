#pragma once

#include "petsc.hpp"

#include <petscpc.h>

namespace ksparse::petsc {

/// Makes `pc` Gauss-Seidel within each rank and Jacobi between ranks.
PetscErrorCode create_preconditioner(PC pc);

}  // namespace ksparse::petsc
