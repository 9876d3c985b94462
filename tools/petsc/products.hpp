#pragma once

// The products of aijksparse: PETSc's own, unless a plan will pay or the rows are very short.

#include "petsc.hpp"

namespace ksparse::petsc {

/// Gives a seqaij or mpiaij matrix our products, and gives it PETSc's back.
void install_products(Mat matrix, bool is_parallel);
void remove_products(Mat matrix, bool is_parallel);

/// Notes that a multigrid's smoother holds a copy of this matrix, so that no plan makes a third.
PetscErrorCode mark_as_level(Mat matrix);

}  // namespace ksparse::petsc
