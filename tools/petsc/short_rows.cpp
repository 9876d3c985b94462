#include "short_rows.hpp"

namespace ksparse::petsc {

void ShortRows::load(const Rows& a) {
  // In longer rows, waiting for the sum to pass through memory costs more than the misprediction.
  constexpr std::int64_t short_length = 8;
  std::int64_t filled = 0;
  for (PetscInt row = 0; row < a.count; ++row) filled += a.offsets[row + 1] > a.offsets[row] ? 1 : 0;
  rows_ = std::vector<PetscInt>(a.entries < short_length * filled ? a.entries : 0);
  for (PetscInt row = 0; row < a.count && is_loaded(); ++row)
    std::fill(rows_.begin() + a.offsets[row], rows_.begin() + a.offsets[row + 1], row);
}

void ShortRows::add_product(const Rows& a, Mode mode, const Scalar* x, Scalar* y) const {
  const PetscInt* const from = mode == Mode::normal ? a.columns : rows_.data();
  const PetscInt* const to = mode == Mode::normal ? rows_.data() : a.columns;
  for (PetscInt k = 0; k < a.entries; ++k) y[to[k]] += a.values[k] * x[from[k]];
}

}  // namespace ksparse::petsc
