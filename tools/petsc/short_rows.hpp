#pragma once

// Products with a host matrix of very short rows, such as a prolongator or an off-diagonal block. A loop for
// each row would mispredict most rows' ends, so one loop runs over all entries, and looks up their rows.

#include "rows.hpp"

#include <ksparse/spmv/options.hpp>

#include <vector>

namespace ksparse::petsc {

class ShortRows {
 public:
  /// Notes each entry's row, if the rows that have entries are short on average.
  void load(const Rows& a);
  bool is_loaded() const { return !rows_.empty(); }

  /// y += op(A) x, for the pattern that was loaded. `mode` is normal or transpose.
  void add_product(const Rows& a, Mode mode, const Scalar* x, Scalar* y) const;

 private:
  std::vector<PetscInt> rows_;
};

}  // namespace ksparse::petsc
