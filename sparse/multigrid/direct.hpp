#pragma once

// The coarsest level's inverse, by Gauss-Jordan elimination. Each pivot is the diagonal entry that has kept
// the largest share of its first value, so the unknowns that carry a null vector come last. A pivot that is
// only rounding marks such a vector, and is replaced by a sound one. That fixes one of its unknowns, so the
// result is definite if the matrix is semi-definite, and solves every system that has an answer.

#include <ksparse/multigrid/survey.hpp>

namespace ksparse::detail {

/// A row's claim to be the next pivot. The least one wins: that of the largest share, and then of the first
/// row.
struct PivotClaim {
  static constexpr Count row_bits = 0xFFFF'FFFF;

  KOKKOS_FORCEINLINE_FUNCTION static Count make(double share, int row) {
    return (~bits_of(share) & ~row_bits) | static_cast<Count>(row);
  }
  KOKKOS_FORCEINLINE_FUNCTION static int row_of(Count claim) { return static_cast<int>(claim & row_bits); }
};

/// One step, from one copy of the matrix into the other.
template <class Value>
struct EliminateColumn {
  int order;
  const Value* from;
  Value* to;
  const Value* diagonal;
  const double* scales;  // or null, on the finest level
  double rounding;
  Count* claims;   // the least for this step, and then for the next
  int* was_pivot;  // of each row. This step sets it for its own pivot, and reads it for the others

  KOKKOS_FORCEINLINE_FUNCTION double scale_of(int row) const {
    return scales != nullptr ? scales[row] : ::copysign(magnitude(diagonal[row]), real_part(diagonal[row]));
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t row) const {
    const int column = PivotClaim::row_of(claims[0]);
    const Value* pivot_row = from + std::int64_t{column} * order;
    Value pivot = pivot_row[column];
    if (magnitude(pivot) < 0.01 * magnitude(diagonal[column])) {
      // The pivot is the energy of a vector whose eliminated entries stand in its row, but for their sign.
      double scale = 0;
      for (int k = lanes.rank; k < order; k += lanes.size) {
        if (k != column && was_pivot[k] != 0)
          scale += real_product(pivot_row[k], pivot_row[k]) * ::fabs(scale_of(k));
      }
      scale = ::copysign(lanes.sum(scale) + ::fabs(scale_of(column)), scale_of(column));
      if (is_null_energy(magnitude(pivot), real_part(pivot), scale, rounding)) pivot = scale;
    }
    const Value inverse = Value(1) / pivot;
    const Value* own = from + row * order;
    const Value factor = row == column ? -inverse : own[column] * inverse;
    const double keep = row == column ? 0 : 1;
    KSPARSE_UNROLL_BY_4
    for (int k = lanes.rank; k < order; k += lanes.size)
      to[row * order + k] = k == column ? -factor : keep * own[k] - factor * pivot_row[k];
    if (!lanes.leads()) return;
    if (row == column) {
      was_pivot[row] = 1;
    } else if (was_pivot[row] == 0) {
      const double share = magnitude(own[row] - factor * pivot_row[row]) / magnitude(diagonal[row]);
      keep_least(claims[1], PivotClaim::make(share, static_cast<int>(row)));
    }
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
  std::vector<Count> first_claims(order + 1, none_found);
  first_claims[0] = PivotClaim::make(1, 0);
  Count* claims = work.upload(first_claims);
  int* was_pivot = work.template take<int>(order);
  clear_elements(work.space, was_pivot, order);
  for (int step = 0; step < order; ++step) {
    share_each_row(
        "KokkosSparse::multigrid::direct[eliminate]", work.space, load,
        EliminateColumn<Value>{order, from, to, diagonal, scales, rounding, claims + step, was_pivot});
    std::swap(from, to);
  }
  return from;
}

}  // namespace ksparse::detail
