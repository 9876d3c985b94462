#pragma once

// What the programs that compare the plug-in with PETSc's own code share. They run on any number of ranks.

#include <petscksp.h>

#include <cstdio>
#include <initializer_list>
#include <string>
#include <utility>

#include "ksparse_petsc.h"

inline void expect(bool holds, const std::string& claim) {
  if (holds) return;
  std::fprintf(stderr, "FAILED: %s\n", claim.c_str());
  MPI_Abort(PETSC_COMM_WORLD, 1);
}

/// For calls that must succeed. PETSc has printed the cause of any that does not.
inline void ok(PetscErrorCode code) { expect(code == 0, "a call of PETSc"); }

inline constexpr PetscInt order = 150;

/// With -on_gpu, MATAIJ stands for aijcusparse, and vectors are of the type cuda.
inline bool gpu_types = false;

/// The share of `total` that this rank owns. Of three or more ranks, the first and the third own nothing.
inline PetscInt share(PetscInt total) {
  int rank = 0;
  int size = 0;
  MPI_Comm_rank(PETSC_COMM_WORLD, &rank);
  MPI_Comm_size(PETSC_COMM_WORLD, &size);
  const int skipped = size < 3 ? 0 : 2;
  if (skipped > 0 && (rank == 0 || rank == 2)) return 0;
  const int owners = size - skipped;
  return total / owners + (rank == size - 1 ? total % owners : 0);
}

inline void assemble(Mat a) {
  ok(MatAssemblyBegin(a, MAT_FINAL_ASSEMBLY));
  ok(MatAssemblyEnd(a, MAT_FINAL_ASSEMBLY));
}

inline void set_entry(Mat a, PetscInt row, PetscInt column, PetscScalar value) {
  ok(MatSetValue(a, row, column, value, INSERT_VALUES));
  assemble(a);
}

/// Unsymmetric and diagonally dominant, with diagonals of both signs. Each rank's rows reach other ranks.
inline Mat make_matrix(MatType type, PetscInt cols = order, PetscInt reach = 7, PetscInt block_size = 1) {
  Mat a = nullptr;
  PetscInt first = 0;
  PetscInt end = 0;
  ok(MatCreate(PETSC_COMM_WORLD, &a));
  ok(MatSetSizes(a, share(order), share(cols), order, cols));
  ok(MatSetBlockSize(a, block_size));
  ok(MatSetType(a, gpu_types && std::string(type) == MATAIJ ? MATAIJCUSPARSE : type));
  ok(MatSetUp(a));
  ok(MatGetOwnershipRange(a, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    ok(MatSetValue(a, row, row % cols, row % 5 == 0 ? -6 : 5 + row % 3, ADD_VALUES));
    for (const PetscInt step : {PetscInt{1}, reach, cols - 1, cols / 2 + row % 4}) {
      ok(MatSetValue(a, row, (row + step) % cols, -1 + 0.01 * ((row + step) % 17), ADD_VALUES));
    }
  }
  assemble(a);
  ok(MatSetOption(a, MAT_NEW_NONZERO_ALLOCATION_ERR, PETSC_FALSE));
  return a;
}

/// A vector of `size` values that depend on `seed` alone.
class Vector {
 public:
  explicit Vector(int seed, PetscInt size = order, bool on_gpu = gpu_types) {
    PetscInt first = 0;
    PetscInt end = 0;
    ok(VecCreate(PETSC_COMM_WORLD, &vec_));
    ok(VecSetSizes(vec_, share(size), size));
    ok(VecSetType(vec_, on_gpu ? VECCUDA : VECSTANDARD));
    ok(VecGetOwnershipRange(vec_, &first, &end));
    for (PetscInt row = first; row < end; ++row) {
      ok(VecSetValue(vec_, row, 2 + PetscSinReal(seed * (row + 1.0)), INSERT_VALUES));
    }
    ok(VecAssemblyBegin(vec_));
    ok(VecAssemblyEnd(vec_));
  }
  Vector(const Vector&) = delete;
  Vector& operator=(const Vector&) = delete;
  ~Vector() { VecDestroy(&vec_); }
  operator Vec() const { return vec_; }

 private:
  Vec vec_ = nullptr;
};

inline void expect_equal(Vec found, Vec expected, const std::string& claim, double tolerance = 1e-12) {
  Vec difference = nullptr;
  PetscReal error = 0;
  PetscReal size = 0;
  ok(VecDuplicate(found, &difference));
  ok(VecWAXPY(difference, -1, expected, found));
  ok(VecNorm(difference, NORM_2, &error));
  ok(VecNorm(expected, NORM_2, &size));
  ok(VecDestroy(&difference));
  expect(error <= tolerance * size, claim + ", but the error is " + std::to_string(error));
}

inline int run(int count, char** arguments, std::initializer_list<void (*)()> checks) {
  ok(PetscInitialize(&count, &arguments, nullptr, nullptr));
  ok(ksparse_petsc_register());
  PetscBool on_gpu = PETSC_FALSE;
  ok(PetscOptionsHasName(nullptr, nullptr, "-on_gpu", &on_gpu));
  gpu_types = on_gpu;
  for (const auto check : checks) check();
  ok(PetscPrintf(PETSC_COMM_WORLD, "%d checks passed\n", static_cast<int>(checks.size())));
  ok(PetscFinalize());
  return 0;
}
