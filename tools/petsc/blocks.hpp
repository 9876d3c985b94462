#pragma once

#include "rows.hpp"

#include <vector>

namespace ksparse::petsc {

/// A rank's rows of an AIJ or BAIJ matrix, as CSR arrays. Those of BAIJ are a copy.
class LocalBlocks {
 public:
  /// Collective. Refuses any other type, and a matrix that is not assembled or not square on each rank.
  PetscErrorCode borrow(Mat matrix);

  bool is_parallel = false;
  int block_size = 1;  ///< a BAIJ matrix's
  PetscInt first_row = 0;
  BorrowedRows own;
  BorrowedRows others;                  ///< the off-diagonal block of a parallel matrix
  std::vector<PetscInt> ghost_columns;  ///< the global number of each of its columns
};

}  // namespace ksparse::petsc
