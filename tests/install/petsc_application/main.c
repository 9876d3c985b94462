#include <ksparse_petsc.h>
#include <petscpc.h>

int main(int argc, char** argv) {
  PC pc;
  PetscCall(PetscInitialize(&argc, &argv, NULL, NULL));
  PetscCall(ksparse_petsc_register());
  PetscCall(PCCreate(PETSC_COMM_WORLD, &pc));
  PetscCall(PCSetType(pc, PCKSPARSE));
  PetscCall(PCView(pc, PETSC_VIEWER_STDOUT_WORLD));
  PetscCall(PCDestroy(&pc));
  return PetscFinalize();
}
