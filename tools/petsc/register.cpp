#include "ksparse_petsc.h"
#include "matrix.hpp"
#include "multigrid.hpp"
#include "preconditioner.hpp"

PetscErrorCode ksparse_petsc_register() {
  PetscCall(PCRegister(PCKSPARSE, ksparse::petsc::create_preconditioner));
  PetscCall(PCRegister(PCKSPARSEMULTIGRID, ksparse::petsc::create_multigrid));
  PetscCall(MatRegister(MATSEQAIJKSPARSE, ksparse::petsc::create_sequential_matrix));
  PetscCall(MatRegister(MATMPIAIJKSPARSE, ksparse::petsc::create_parallel_matrix));
  return MatRegisterRootName(MATAIJKSPARSE, MATSEQAIJKSPARSE, MATMPIAIJKSPARSE);
}

// What -dll_append calls. PETSc derives the name from the file's.
PETSC_EXTERN PetscErrorCode PetscDLLibraryRegister_ksparse_petsc() { return ksparse_petsc_register(); }
