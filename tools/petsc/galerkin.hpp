#pragma once

// One rank's term of P^T A P, on the host.

#include "rows.hpp"

#include <vector>

namespace ksparse::petsc {

/// A's rows on this rank, and a row of P for each of their columns. The columns of a row may be in any order.
struct Factors {
  Rows own;     ///< A's diagonal block
  Rows others;  ///< its off-diagonal block, whose columns follow those
  Rows p;
  std::vector<PetscInt> coarse;  ///< the global number of each column of `p`, rising
};

/// Rows of a product, in groups of `height` that have the same columns. All numbers are global.
struct RowGroups {
  PetscInt height = 1;
  std::vector<PetscInt> rows;
  std::vector<std::size_t> offsets{0};  ///< of each group's columns
  std::vector<PetscInt> columns;        ///< rising
  std::vector<Scalar> values;           ///< row after row
};

/// This rank's term of P^T A P, which has rows of other ranks too. If P's columns come in whole groups of
/// `width`, up to six rows share each load of A.
RowGroups galerkin_product(const Factors& factors, PetscInt width);

}  // namespace ksparse::petsc
