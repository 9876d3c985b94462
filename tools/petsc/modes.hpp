#pragma once

#include "vectors.hpp"

#include <deque>

namespace ksparse::petsc {

/// Lends the vectors of a near null space.
class BorrowedModes {
 public:
  PetscErrorCode borrow(MatNullSpace space);

  /// This rank's `rows` of each mode, one mode after another; empty if nothing was borrowed. May throw.
  detail::Array<Scalar, DefaultDevice> copy(PetscInt rows) const;

 private:
  PetscBool has_constant_ = PETSC_FALSE;
  std::deque<BorrowedVector> vectors_;
};

}  // namespace ksparse::petsc
