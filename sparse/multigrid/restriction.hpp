#pragma once

// The restriction of a level that is not Hermitian. With a weight w and a share s for each row,
//
//   R^H = w (T + s (P - T)).
//
// The weights. R adds up residuals, which is right only if the equations are in the same units. They are not
// once each has been divided by its cell's volume, as finite differences on a stretched grid are. The weights
// undo that if they balance each row's couplings with its column's:
//
//   w_i sum_j |a_ij| = sum_j w_j |a_ji|,   j != i.
//
// A few Jacobi steps on that leave an error that is smooth on this level, and the next level takes it up.
//
// The shares. Smoothing shifts P's columns downstream. If R's rows went along, a coarse level would have
// central differences at a growing Peclet number, on which sweeps diverge. So s falls from 1 where diffusion
// rules to a third where convection does, which keeps the coarse levels upwind.

#include <ksparse/multigrid/prolongator.hpp>
#include <ksparse/multigrid/spgemm.hpp>

namespace ksparse::detail {

/// Calls visit(column, entry) on a lane's part of a row's couplings to other nodes. Those of rows that hold
/// little but their diagonal are left out, and so are those to such rows.
template <class Lanes, class Value, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void for_each_coupling(const Lanes& lanes, const BlockMatrix<Value>& a,
                                                   const float* spread, std::int64_t row,
                                                   const Visit& visit) {
  if (spread[row] < least_coupled_spread) return;
  const NodeRow at(row, a.height);
  const std::int64_t first = row - at.within;  // of the node's rows
  a.for_each_entry(lanes, at, [&](std::int64_t column, const Value& entry) {
    const bool is_own = column >= first && column < first + a.width;
    if (!is_own && spread[column] >= least_coupled_spread) visit(column, entry);
  });
}

/// Both are null for a Hermitian level.
struct RestrictionFactors {
  const double* weights = nullptr;
  const float* shares = nullptr;
};

/// They are in the workspace.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA RestrictionFactors find_restriction_factors(Workspace<Device>& work,
                                                               const BlockMatrix<Value>& a,
                                                               const RowSurvey<Value>& rows) {
  constexpr int steps = 6;  // even, so that the last one writes the array that is kept
  constexpr double damping = 0.7;
  constexpr double largest_weight = 1e30;  // so that R fits single precision
  constexpr double least_share = 1.0 / 3;
  const std::int64_t count = a.point_rows();
  auto* weights = work.template take<double>(count);
  auto* shares = work.template take<float>(count);
  const ArenaScope scope(work.arena);
  auto* next = work.template take<double>(count);
  auto* row_sums = work.template take<double>(count);
  const BlockPattern pattern = transpose_pattern(work, work.arena, a);
  const auto mirror = transpose_values(work, a, pattern, work.template take<Value>(a.point_entries()));
  share_each_row(
      "KokkosSparse::multigrid::restriction[sums]", work.space, a.point_load(),
      KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t row) {
        double sum = 0;
        for_each_coupling(lanes, a, rows.spread, row,
                          [&](std::int64_t, const Value& entry) { sum += magnitude(entry); });
        sum = lanes.sum(sum);
        if (lanes.leads()) row_sums[row] = sum;
        if (lanes.leads()) weights[row] = 1;
      });
  for (int step = 0; step < steps; ++step) {
    share_each_row(
        "KokkosSparse::multigrid::restriction[weights]", work.space, a.point_load(),
        KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t row) {
          double sum = 0;
          for_each_coupling(lanes, mirror, rows.spread, row, [&](std::int64_t column, const Value& entry) {
            sum += weights[column] * magnitude(entry);
          });
          const double excess = lanes.sum(sum) - weights[row] * row_sums[row];
          const double change = damping * excess / greater(row_sums[row], magnitude(rows.diagonal[row]));
          if (lanes.leads()) next[row] = lesser(weights[row] + change, +largest_weight);
        });
    std::swap(weights, next);
  }
  share_each_row(
      "KokkosSparse::multigrid::restriction[shares]", work.space, a.point_load(),
      KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t row) {
        // The skew part, sum_j |w_i a_ij - w_j a_ji|, is twice the diagonal for pure upwind differences.
        // Since the weights balance, its terms outside the row's pattern equal the sum of |own| - |other|
        // within it.
        const NodeRow at(row, a.height);
        double skew = 0;
        for_each_coupling(lanes, a, rows.spread, row, [&](std::int64_t column, const Value& entry) {
          const Value own = weights[row] * entry;
          const Value other = weights[column] * mirror.entry(at, NodeRow(column, a.width));
          skew += flow_between(own, other) + magnitude(own) - magnitude(other);
        });
        skew = lanes.sum(skew) / (2 * weights[row] * magnitude(rows.diagonal[row]));
        if (lanes.leads()) shares[row] = static_cast<float>(1 - (1 - least_share) * lesser(1.0, skew));
      });
  return {weights, shares};
}

/// R^H, which has the pattern of P. Its values are in the workspace, or are those of P.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA BlockMatrix<Value> adjoint_restriction(Workspace<Device>& work,
                                                          const BlockMatrix<Value>& p,
                                                          const Modes<Value>& tentative,
                                                          const int* aggregates,
                                                          const RestrictionFactors& factors) {
  if (factors.weights == nullptr) return p;
  Value* values = work.template take<Value>(p.point_entries());
  for_each_row(
      "KokkosSparse::multigrid::restriction[values]", work.space, p.point_load(),
      KOKKOS_LAMBDA(std::int64_t row) {
        const NodeRow at(row, p.height);
        const double share = factors.shares[row];
        std::int64_t place = p.start(at.node, at.within);
        for (std::int64_t k = p.begin(at.node); k < p.end(at.node); ++k) {
          for (int mode = 0; mode < p.width; ++mode, ++place) {
            const Value own = p.columns[k] == aggregates[at.node] ? tentative.row(row)[mode] : Value();
            values[place] = factors.weights[row] * (own + share * (p.values[place] - own));
          }
        }
      });
  return {p, p.height, p.width, values};
}

}  // namespace ksparse::detail
