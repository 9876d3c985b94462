#include "blocks.hpp"

#include "errors.hpp"

namespace ksparse::petsc {
namespace {

PetscErrorCode borrow_converted(Mat block, BorrowedRows& rows) {
  Mat converted = nullptr;
  PetscCall(MatConvert(block, MATSEQAIJ, MAT_INITIAL_MATRIX, &converted));
  PetscCall(rows.borrow(converted));
  return MatDestroy(&converted);
}

}  // namespace

PetscErrorCode LocalBlocks::borrow(Mat matrix) {
  PetscBool is_aij = PETSC_FALSE;
  PetscBool is_baij = PETSC_FALSE;
  PetscBool is_spread = PETSC_FALSE;
  PetscCall(PetscObjectBaseTypeCompareAny(object_of(matrix), &is_aij, MATSEQAIJ, MATMPIAIJ, ""));
  PetscCall(PetscObjectBaseTypeCompareAny(object_of(matrix), &is_baij, MATSEQBAIJ, MATMPIBAIJ, ""));
  PetscCall(PetscObjectBaseTypeCompareAny(object_of(matrix), &is_spread, MATMPIAIJ, MATMPIBAIJ, ""));
  is_parallel = is_spread == PETSC_TRUE;
  MatType type = nullptr;
  PetscCall(MatGetType(matrix, &type));
  PetscCheck(is_aij || is_baij, comm_of(matrix), PETSC_ERR_SUP,
             "ksparse: expected a matrix of type aij or baij, given %s", type);

  PetscBool is_assembled = PETSC_FALSE;
  PetscInt rows = 0;
  PetscInt cols = 0;
  PetscCall(MatAssembled(matrix, &is_assembled));
  PetscCall(MatGetLocalSize(matrix, &rows, &cols));
  PetscCall(raise_together(comm_of(matrix),
                           !is_assembled  ? "ksparse: the matrix is not assembled"
                           : rows != cols ? "ksparse: expected as many local columns as local rows, given " +
                                                std::to_string(rows) + " x " + std::to_string(cols)
                                          : ""));
  PetscCall(MatGetOwnershipRange(matrix, &first_row, nullptr));
  PetscInt size = 1;
  if (is_baij) PetscCall(MatGetBlockSize(matrix, &size));
  block_size = static_cast<int>(size);

  Mat diagonal = matrix;
  if (is_parallel) {
    Mat coupling = nullptr;
    const PetscInt* ghost_blocks = nullptr;
    PetscCall(
        (is_baij ? MatMPIBAIJGetSeqBAIJ : MatMPIAIJGetSeqAIJ)(matrix, &diagonal, &coupling, &ghost_blocks));
    PetscCall(is_baij ? borrow_converted(coupling, others) : others.borrow(coupling));
    for (PetscInt k = 0; k < others.cols; ++k)
      ghost_columns.push_back(ghost_blocks[k / size] * size + k % size);
  }
  return is_baij ? borrow_converted(diagonal, own) : own.borrow(diagonal);
}

}  // namespace ksparse::petsc
