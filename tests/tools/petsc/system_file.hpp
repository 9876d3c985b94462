#pragma once

// The matrix of -f FILE, in PETSc's binary format, with the right-hand side of -rhs FILE or else of ones.
// -coordinates FILE, a Matrix Market array with a row for each node, gives the matrix its rigid-body modes.

#include <fstream>
#include <limits>
#include <vector>

#include "support.hpp"

inline std::string path_option(const char* name) {
  std::vector<char> path(PETSC_MAX_PATH_LEN);
  ok(PetscOptionsGetString(nullptr, nullptr, name, path.data(), path.size(), nullptr));
  return path.data();
}

inline void set_rigid_body_modes(Mat a, const std::string& path) {
  std::ifstream file(path);
  while (file.peek() == '%') file.ignore(std::numeric_limits<std::streamsize>::max(), '\n');
  PetscInt nodes = 0;
  PetscInt axes = 0;
  file >> nodes >> axes;
  Vec coordinates = nullptr;
  PetscInt first = 0;
  PetscInt end = 0;
  ok(MatCreateVecs(a, &coordinates, nullptr));
  ok(VecGetOwnershipRange(coordinates, &first, &end));
  for (PetscInt k = 0; k < nodes * axes; ++k) {
    double value = 0;
    file >> value;
    const PetscInt row = k % nodes * axes + k / nodes;
    if (row >= first && row < end) ok(VecSetValue(coordinates, row, value, INSERT_VALUES));
  }
  expect(nodes > 0 && !file.fail(), path + " holds coordinates");
  ok(VecAssemblyBegin(coordinates));
  ok(VecAssemblyEnd(coordinates));
  MatNullSpace modes = nullptr;
  ok(MatNullSpaceCreateRigidBody(coordinates, &modes));
  ok(MatSetNearNullSpace(a, modes));
  ok(MatNullSpaceDestroy(&modes));
  ok(VecDestroy(&coordinates));
}

struct System {
  System() {
    PetscViewer viewer = nullptr;
    ok(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path_option("-f").c_str(), FILE_MODE_READ, &viewer));
    ok(MatCreate(PETSC_COMM_WORLD, &a));
    ok(MatSetFromOptions(a));
    ok(MatLoad(a, viewer));
    ok(PetscViewerDestroy(&viewer));
    ok(MatSetOption(a, MAT_SPD, PETSC_TRUE));
    if (const std::string path = path_option("-coordinates"); !path.empty()) set_rigid_body_modes(a, path);
    ok(MatCreateVecs(a, &x, &b));
    ok(VecSet(b, 1));
    if (const std::string path = path_option("-rhs"); !path.empty()) {
      ok(PetscViewerBinaryOpen(PETSC_COMM_WORLD, path.c_str(), FILE_MODE_READ, &viewer));
      ok(VecLoad(b, viewer));
      ok(PetscViewerDestroy(&viewer));
    }
  }
  System(const System&) = delete;
  System& operator=(const System&) = delete;
  ~System() {
    VecDestroy(&x);
    VecDestroy(&b);
    MatDestroy(&a);
  }

  Mat a = nullptr;
  Vec b = nullptr;
  Vec x = nullptr;
};
