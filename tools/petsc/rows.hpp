#pragma once

// The CSR arrays of a sequential AIJ matrix, in host memory.

#include "petsc.hpp"

namespace ksparse::petsc {

struct Rows {
  PetscInt count = 0;
  PetscInt cols = 0;
  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  const PetscScalar* values = nullptr;

  PetscInt entries() const { return count > 0 ? offsets[count] : 0; }

  PetscScalar diagonal(PetscInt row) const {
    PetscScalar sum = 0;
    for (PetscInt k = offsets[row]; k < offsets[row + 1]; ++k) sum += columns[k] == row ? values[k] : 0;
    return sum;
  }
};

/// Lends the arrays of a matrix, without a copy, and keeps the matrix alive meanwhile.
class BorrowedRows : public Rows {
 public:
  BorrowedRows() = default;
  BorrowedRows(const BorrowedRows&) = delete;
  BorrowedRows& operator=(const BorrowedRows&) = delete;

  PetscErrorCode borrow(Mat matrix) {
    PetscCall(MatGetLocalSize(matrix, nullptr, &cols));
    PetscCall(MatGetRowIJ(matrix, 0, PETSC_FALSE, PETSC_FALSE, &count, &offsets, &columns, &done_));
    PetscCheck(done_, PETSC_COMM_SELF, PETSC_ERR_SUP, "ksparse: the matrix does not give its CSR arrays");
    PetscCall(MatSeqAIJGetArrayRead(matrix, &values));
    matrix_ = matrix;
    return PetscObjectReference(object_of(matrix));
  }

  ~BorrowedRows() {
    if (matrix_ == nullptr) return;
    PetscCallVoid(MatSeqAIJRestoreArrayRead(matrix_, &values));
    PetscCallVoid(MatRestoreRowIJ(matrix_, 0, PETSC_FALSE, PETSC_FALSE, &count, &offsets, &columns, &done_));
    PetscCallVoid(MatDestroy(&matrix_));
  }

 private:
  Mat matrix_ = nullptr;
  PetscBool done_ = PETSC_FALSE;
};

}  // namespace ksparse::petsc
