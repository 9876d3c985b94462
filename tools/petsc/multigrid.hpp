#pragma once

#include "petsc.hpp"

#include <petscpc.h>

namespace ksparse::petsc {

/// Makes `pc` the library's multigrid on each rank's diagonal block.
PetscErrorCode create_multigrid(PC pc);

}  // namespace ksparse::petsc
