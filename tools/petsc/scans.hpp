#pragma once

// Questions about a matrix's values, answered where the values are.

#include "rows.hpp"

namespace ksparse::petsc {

/// Whether some rows are zero throughout both blocks, and all others have a diagonal entry that can be
/// divided by. `others`, the off-diagonal block, may have no rows.
bool lacks_only_zero_rows(const Rows& own, const Rows& others);

/// Whether an entry is not finite, or too large for single precision.
bool has_wild_values(const Rows& a);

}  // namespace ksparse::petsc
