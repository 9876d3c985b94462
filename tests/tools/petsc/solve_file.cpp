// Solves the system of system_file.hpp as the options say. measure_gamg.py times it.

#include "system_file.hpp"

namespace {

void solve() {
  const System system;
  KSP ksp = nullptr;
  ok(KSPCreate(PETSC_COMM_WORLD, &ksp));
  ok(KSPSetOperators(ksp, system.a, system.a));
  ok(KSPSetFromOptions(ksp));
  // The stages are named as those of PETSc's ex56.
  PetscLogStage stage = 0;
  ok(PetscLogStageRegister("Setup", &stage));
  ok(PetscLogStagePush(stage));
  ok(KSPSetUp(ksp));
  ok(PetscLogStagePop());
  ok(PetscLogStageRegister("Solve", &stage));
  ok(PetscLogStagePush(stage));
  ok(KSPSolve(ksp, system.b, system.x));
  ok(PetscLogStagePop());
  ok(KSPDestroy(&ksp));
}

}  // namespace

int main(int count, char** arguments) { return run(count, arguments, {solve}); }
