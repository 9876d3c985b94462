#include "rows.hpp"

namespace ksparse::petsc {

PetscErrorCode BorrowedRows::borrow(Mat matrix) {
  PetscCall(MatGetLocalSize(matrix, nullptr, &cols));
  // PETSc keeps the pattern on the host too, so this copies nothing.
  PetscCall(
      MatGetRowIJ(matrix, 0, PETSC_FALSE, PETSC_FALSE, &count, &offsets_.array.data, &host_columns_, &done_));
  PetscCheck(done_, PETSC_COMM_SELF, PETSC_ERR_SUP, "ksparse: the matrix does not give its CSR arrays");
  PetscCall(PetscObjectReference(object_of(matrix)));
  matrix_ = matrix;
  offsets_.array.count = count > 0 ? count + 1 : 0;
  entries = count > 0 ? offsets_.array.data[count] : 0;
  columns_.array = {host_columns_, entries, false};
  if (shares_gpu && entries > 0) PetscCall(borrow_from_gpu());
  if (values_.array.is_on_gpu) return PETSC_SUCCESS;
  PetscCall(MatSeqAIJGetArrayRead(matrix, &host_values_));
  values_.array = {reinterpret_cast<const Scalar*>(host_values_), entries, false};
  return PETSC_SUCCESS;
}

/// Takes nothing of a host matrix. The offsets always come from the host, since aijcusparse leaves empty rows
/// out of its own if there are many. It has no 64-bit columns.
PetscErrorCode BorrowedRows::borrow_from_gpu() {
  constexpr bool with_columns = sizeof(PetscInt) == sizeof(int);
  const PetscInt* gpu_columns = nullptr;
  PetscScalar* gpu_values = nullptr;
  PetscMemType memory = PETSC_MEMTYPE_HOST;
  PetscCall(MatSeqAIJGetCSRAndMemType(matrix_, nullptr, with_columns ? &gpu_columns : nullptr, &gpu_values,
                                      &memory));
  if (PetscMemTypeHost(memory)) return PETSC_SUCCESS;
  if (with_columns) columns_.array = {gpu_columns, entries, true};
  values_.array = {reinterpret_cast<const Scalar*>(gpu_values), entries, true};
  return PETSC_SUCCESS;
}

void BorrowedRows::reach() {
  if (values_.array.is_on_gpu) order_after_petsc();
  offsets = offsets_.mirror.read(offsets_.array);
  columns = columns_.mirror.read(columns_.array);
  values = values_.mirror.read(values_.array);
}

BorrowedRows::~BorrowedRows() {
  if (matrix_ == nullptr) return;
  if (!values_.array.is_on_gpu) PetscCallVoid(MatSeqAIJRestoreArrayRead(matrix_, &host_values_));
  PetscCallVoid(MatRestoreRowIJ(matrix_, 0, PETSC_FALSE, PETSC_FALSE, &count, &offsets_.array.data,
                                &host_columns_, &done_));
  PetscCallVoid(MatDestroy(&matrix_));
}

}  // namespace ksparse::petsc
