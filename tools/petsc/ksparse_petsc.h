#pragma once

// ksparse's preconditioners and matrix type for PETSc, for programs in C or C++ that link the plug-in.

#include <petscsys.h>

#define PCKSPARSE "ksparse"
#define PCKSPARSEMULTIGRID "ksparse_multigrid"
#define MATAIJKSPARSE "aijksparse"
#define MATSEQAIJKSPARSE "seqaijksparse"
#define MATMPIAIJKSPARSE "mpiaijksparse"

/// Makes the types above known to PETSc. Call it on every rank after PetscInitialize.
PETSC_EXTERN PetscErrorCode ksparse_petsc_register(void);
