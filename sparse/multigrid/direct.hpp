#pragma once

// The coarsest level's inverse, by Gauss-Jordan elimination down the diagonal. A pivot that is only rounding
// marks a null vector, and is replaced by a sound one. That fixes one unknown of the null vector, so the
// result is definite if the matrix is semi-definite, and solves every system that has an answer.

#include <ksparse/multigrid/survey.hpp>

namespace ksparse::detail {

/// One step, from one copy of the matrix into the other.
template <class Value>
struct EliminateColumn {
  int order;
  int step;
  const Value* from;
  Value* to;
  const Value* diagonal;
  const double* scales;  // or null, on the finest level
  double rounding;

  KOKKOS_FORCEINLINE_FUNCTION double scale_of(int row) const {
    return scales != nullptr ? scales[row] : ::copysign(magnitude(diagonal[row]), real_part(diagonal[row]));
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t row) const {
    const Value* pivot_row = from + std::int64_t{step} * order;
    Value pivot = pivot_row[step];
    if (magnitude(pivot) < 0.01 * magnitude(diagonal[step])) {
      // The pivot is the energy of a vector whose earlier entries stand in its row, but for their sign.
      double scale = 0;
      for (int k = lanes.rank; k < step; k += lanes.size)
        scale += real_product(pivot_row[k], pivot_row[k]) * ::fabs(scale_of(k));
      scale = ::copysign(lanes.sum(scale) + ::fabs(scale_of(step)), scale_of(step));
      if (is_null_energy(magnitude(pivot), real_part(pivot), scale, rounding)) pivot = scale;
    }
    const Value inverse = Value(1) / pivot;
    const Value* own = from + row * order;
    const Value factor = row == step ? -inverse : own[step] * inverse;
    const double keep = row == step ? 0 : 1;
    KSPARSE_UNROLL_BY_4
    for (int k = lanes.rank; k < order; k += lanes.size)
      to[row * order + k] = k == step ? -factor : keep * own[k] - factor * pivot_row[k];
  }
};

/// The pattern of a dense matrix: one node with a block for each column.
template <class Device>
KSPARSE_HAS_LAMBDA BlockPattern dense_pattern(const SpaceOf<Device>& space, Arena<Device>& arena, int order) {
  auto* offsets = arena.template take<std::int64_t>(space, 2);
  int* columns = arena.template take<int>(space, order);
  for_each_row(
      "KokkosSparse::multigrid::direct[pattern]", space, {order + 2LL, 0}, KOKKOS_LAMBDA(std::int64_t k) {
        if (k < order) {
          columns[k] = static_cast<int>(k);
        } else {
          offsets[k - order] = (k - order) * order;
        }
      });
  return {1, order, order, offsets, columns};
}

/// The inverse's values, row by row, in the workspace.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA const Value* invert_densely(Workspace<Device>& work, const BlockMatrix<Value>& a,
                                               const Value* diagonal, const double* scales, double rounding) {
  const auto order = static_cast<int>(a.point_rows());
  const Load load{order, std::int64_t{order} * order};
  Value* from = work.template take<Value>(load.entries);
  Value* to = work.template take<Value>(load.entries);
  clear_elements(work.space, from, load.entries);
  share_each_row(
      "KokkosSparse::multigrid::direct[fill]", work.space, a.point_load(),
      KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t row) {
        a.for_each_entry(lanes, NodeRow(row, a.height), [&](std::int64_t column, const Value& entry) {
          from[row * order + column] = entry;
        });
      });
  for (int step = 0; step < order; ++step) {
    share_each_row("KokkosSparse::multigrid::direct[eliminate]", work.space, load,
                   EliminateColumn<Value>{order, step, from, to, diagonal, scales, rounding});
    std::swap(from, to);
  }
  return from;
}

}  // namespace ksparse::detail
