#pragma once

// What one rank needs of A and P for its term of P^T A P, in a numbering of its own.

#include "galerkin.hpp"

namespace ksparse::petsc {

class GatheredFactors : public Factors {
 public:
  /// Collective. Both are seqaij or both mpiaij, and on the host. May throw.
  PetscErrorCode gather(Mat given_a, Mat given_p);

 private:
  /// Adds to the last row of the copy, with each column as `number` gives it.
  template <class Number>
  void append(const Rows& from, PetscInt row, Number number);

  BorrowedRows own_a_;
  BorrowedRows other_a_;
  BorrowedRows own_p_;
  // A copy of P, if other ranks have a part in it.
  std::vector<PetscInt> offsets_;
  std::vector<PetscInt> columns_;
  std::vector<Scalar> values_;
};

}  // namespace ksparse::petsc
