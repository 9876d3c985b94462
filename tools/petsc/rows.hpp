#pragma once

// The CSR arrays of a sequential AIJ matrix.

#include "mirror.hpp"

namespace ksparse::petsc {

/// In memory that kernels can reach.
struct Rows {
  PetscInt count = 0;
  PetscInt cols = 0;
  PetscInt entries = 0;
  const PetscInt* offsets = nullptr;
  const PetscInt* columns = nullptr;
  const Scalar* values = nullptr;

  KOKKOS_FUNCTION Scalar diagonal(PetscInt row) const {
    Scalar sum = 0;
    for (PetscInt k = offsets[row]; k < offsets[row + 1]; ++k) {
      if (columns[k] == row) sum += values[k];
    }
    return sum;
  }
};

/// Lends the arrays of a matrix, and keeps the matrix alive meanwhile. Values on a shared GPU stay there.
class BorrowedRows : public Rows {
 public:
  BorrowedRows() = default;
  BorrowedRows(const BorrowedRows&) = delete;
  BorrowedRows& operator=(const BorrowedRows&) = delete;
  ~BorrowedRows();

  /// Sets the sizes. The pointers stay null.
  PetscErrorCode borrow(Mat matrix);
  /// Sets the pointers, and copies to a GPU what is not there. Kokkos must be running. May throw.
  void reach();
  /// The arrays of a host matrix, where they are.
  Rows on_host() const {
    return {count, cols, entries, offsets_.array.data, host_columns_, values_.array.data};
  }

 private:
  template <class T>
  struct Lent {
    Span<const T> array;
    Mirror<T> mirror;
  };

  PetscErrorCode borrow_from_gpu();

  Mat matrix_ = nullptr;
  PetscBool done_ = PETSC_FALSE;
  const PetscInt* host_columns_ = nullptr;
  const PetscScalar* host_values_ = nullptr;
  Lent<PetscInt> offsets_;
  Lent<PetscInt> columns_;
  Lent<Scalar> values_;
};

}  // namespace ksparse::petsc
