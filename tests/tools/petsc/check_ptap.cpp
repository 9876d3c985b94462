// MatPtAP of aijksparse against that of aij. With -info, each of ours says how many rows it takes at once.

#include <array>
#include <vector>

#include "support.hpp"

namespace {

struct Shape {
  PetscInt height;
  PetscInt width;
  bool has_gaps;  // in some blocks
};

/// Some rows and some columns are empty, and each rank's rows reach other ranks.
Mat make_blocks(MatType type, PetscInt rows, PetscInt cols, Shape shape) {
  Mat a = nullptr;
  PetscInt first = 0;
  PetscInt end = 0;
  ok(MatCreate(PETSC_COMM_WORLD, &a));
  ok(MatSetSizes(a, share(rows) * shape.height, share(cols) * shape.width, PETSC_DETERMINE, PETSC_DETERMINE));
  ok(MatSetBlockSizes(a, shape.height, shape.width));
  ok(MatSetType(a, type));
  ok(MatSetUp(a));
  ok(MatGetOwnershipRange(a, &first, &end));
  for (PetscInt row = first; row < end; ++row) {
    const PetscInt node = row / shape.height;
    for (const PetscInt step : {PetscInt{0}, PetscInt{1}, cols / 2 + node % 3}) {
      const PetscInt block = (node * cols / rows + step) % cols;
      for (PetscInt j = 0; j < shape.width && node % 11 != 5 && block != 2; ++j) {
        // Zeros of both signs keep their places.
        PetscScalar value = PetscSinReal(1.0 + row + 7.0 * (block + 3 * j)) * (node % 7 == 3 ? 0 : 1);
#ifdef PETSC_USE_COMPLEX
        value *= 1 + PETSC_i * PetscReal(row % 3);
#endif
        if (!shape.has_gaps || (row + j) % 4 != 0)
          ok(MatSetValue(a, row, block * shape.width + j, value, ADD_VALUES));
      }
    }
  }
  assemble(a);
  return a;
}

void expect_same(Mat ours, Mat theirs, const std::string& when) {
  std::array<MatInfo, 2> info{};
  std::array<PetscInt, 2> sizes{};
  PetscBool is_equal = PETSC_FALSE;
  PetscBool is_ours = PETSC_FALSE;
  for (const int k : {0, 1}) {
    ok(MatGetInfo(k == 0 ? ours : theirs, MAT_GLOBAL_SUM, &info[k]));
    ok(MatGetBlockSize(k == 0 ? ours : theirs, &sizes[k]));
  }
  ok(MatMultEqual(ours, theirs, 3, &is_equal));
  ok(PetscObjectTypeCompareAny(PetscObject(ours), &is_ours, MATSEQAIJKSPARSE, MATMPIAIJKSPARSE, ""));
  expect(is_equal, "the values agree " + when);
  expect(info[0].nz_used == info[1].nz_used && info[0].nz_used > 0, "the patterns agree " + when);
  expect(info[0].mallocs == 0, "the preallocation is enough " + when);
  expect(sizes[0] == sizes[1] && is_ours, "the block size and the type carry over " + when);
}

void products_agree_at_first_and_with_new_values() {
  for (const Shape shape :
       {Shape{1, 1, false}, {3, 6, false}, {2, 9, false}, {2, 5, false}, {1, 2, false}, {3, 6, true}}) {
    const std::string when =
        "for blocks of " + std::to_string(shape.height) + " x " + std::to_string(shape.width);
    std::array<Mat, 2> a{};
    std::array<Mat, 2> p{};
    std::array<Mat, 2> coarse{};
    for (const int k : {0, 1}) {
      a[k] =
          make_blocks(k == 0 ? MATAIJKSPARSE : MATAIJ, 90, 90, {shape.height, shape.height, shape.has_gaps});
      p[k] = make_blocks(k == 0 ? MATAIJKSPARSE : MATAIJ, 90, 17, shape);
      ok(MatPtAP(a[k], p[k], MAT_INITIAL_MATRIX, 2, &coarse[k]));
    }
    expect_same(coarse[0], coarse[1], when);
    for (const int k : {0, 1}) {
      ok(MatScale(a[k], -3));
      ok(MatScale(p[k], 0.5));
      ok(MatPtAP(a[k], p[k], MAT_REUSE_MATRIX, 2, &coarse[k]));
    }
    expect_same(coarse[0], coarse[1], when + ", with new values");
    for (const int k : {0, 1}) {
      for (Mat* matrix : {&a[k], &p[k], &coarse[k]}) ok(MatDestroy(matrix));
    }
  }
}

}  // namespace

int main(int count, char** arguments) {
  return run(count, arguments, {products_agree_at_first_and_with_new_values});
}
