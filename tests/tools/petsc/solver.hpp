#pragma once

#include "support.hpp"

/// Richardson iteration with a preconditioner that `options` describe.
class Solver {
 public:
  Solver(Mat a, const std::string& options) {
    ok(PetscOptionsCreate(&options_));
    ok(PetscOptionsInsertString(
        options_, ("-ksp_type richardson -ksp_max_it 3 -ksp_norm_type none " + options).c_str()));
    ok(KSPCreate(PETSC_COMM_WORLD, &ksp));
    ok(KSPGetPC(ksp, &pc));
    ok(PetscObjectSetOptions(reinterpret_cast<PetscObject>(ksp), options_));
    ok(PetscObjectSetOptions(reinterpret_cast<PetscObject>(pc), options_));
    ok(KSPSetOperators(ksp, a, a));
    ok(KSPSetFromOptions(ksp));
  }
  Solver(const Solver&) = delete;
  Solver& operator=(const Solver&) = delete;
  ~Solver() {
    KSPDestroy(&ksp);
    PetscOptionsDestroy(&options_);
  }

  KSP ksp = nullptr;
  PC pc = nullptr;

 private:
  PetscOptions options_ = nullptr;
};

/// Replaces the default options for its scope. Inner solvers read only those.
class DefaultOptions {
 public:
  explicit DefaultOptions(const std::string& options) {
    ok(PetscOptionsCreate(&options_));
    ok(PetscOptionsInsertString(options_, options.c_str()));
    ok(PetscOptionsPush(options_));
  }
  DefaultOptions(const DefaultOptions&) = delete;
  DefaultOptions& operator=(const DefaultOptions&) = delete;
  ~DefaultOptions() {
    PetscOptionsPop();
    PetscOptionsDestroy(&options_);
  }

 private:
  PetscOptions options_ = nullptr;
};
