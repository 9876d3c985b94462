#pragma once

// From one level to the next, in two parts: the patterns, which update_values keeps, and the numbers.

#include <ksparse/multigrid/restriction.hpp>
#include <ksparse/multigrid/sample.hpp>
#include <ksparse/multigrid/spectrum.hpp>

namespace ksparse::detail {

struct Coarsening {
  const int* aggregates;  // of each node
  BlockPattern members;   // of each aggregate
  Prolongator kind;
  BlockPattern p;
  BlockPattern r;  // the transpose of P
  BlockPattern ap;
  BlockPattern coarse;  // R A P
};

/// A level's numbers while it is set up. All are in the workspace, or are the caller's.
template <class Value>
struct LevelValues {
  BlockMatrix<Value> a;
  Modes<Value> modes;
  const double* scales = nullptr;  // for is_null_energy; null on the finest level
  RowSurvey<Value> rows;
  RowSample sample{};
  double largest_eigenvalue = 0;  // of D^-1 A, once it has been needed
  BlockMatrix<Value> p;           // from the next level, if there is one
  BlockMatrix<Value> r;
  const Value* divisors = nullptr;  // of its sweeps, if not the diagonal
  const Value* dense_inverse = nullptr;
};

template <class Device, class Value>
double largest_eigenvalue(Workspace<Device>& work, LevelValues<Value>& level, int steps) {
  if (level.largest_eigenvalue > 0) return level.largest_eigenvalue;
  const Multiply<Value> multiply = [&](const Value* x, const RowUpdate<Value>& update) {
    multiply_blocks("KokkosSparse::multigrid::lanczos[product]", work.space, level.a, x, update);
  };
  return level.largest_eigenvalue =
             estimate_largest_eigenvalue(work, level.a.point_rows(), level.rows, multiply, steps);
}

struct Aggregates {
  StrengthGraph graph;
  int* of_nodes;
  int count;
};

/// The nodes of each aggregate.
template <class Device>
KSPARSE_HAS_LAMBDA BlockPattern list_members(Workspace<Device>& work, Arena<Device>& arena,
                                             const Aggregates& aggregates) {
  const ArenaScope scope(work.arena);
  const int nodes = aggregates.graph.a.rows;
  const int* of_nodes = aggregates.of_nodes;
  auto* offsets = work.template take<std::int64_t>(nodes + 1LL);
  int* columns = work.template take<int>(nodes);
  for_each_row(
      "KokkosSparse::multigrid::members[count]", work.space, {nodes, 0},
      KOKKOS_LAMBDA(std::int64_t node) { offsets[node] = of_nodes[node] != no_aggregate ? 1 : 0; });
  const std::int64_t entries = counts_to_offsets<Device>(work.space, offsets, nodes);
  for_each_row(
      "KokkosSparse::multigrid::members[list]", work.space, {nodes, 0}, KOKKOS_LAMBDA(std::int64_t node) {
        if (of_nodes[node] != no_aggregate) columns[offsets[node]] = of_nodes[node];
      });
  return transpose_pattern(work, arena, {nodes, aggregates.count, entries, offsets, columns});
}

/// The patterns that follow from the aggregates, in `arena`, which is not the workspace's. Nothing if those
/// of a smoothed P would be much denser than A.
template <class Device, class Value>
std::optional<Coarsening> plan_coarsening(Workspace<Device>& work, Arena<Device>& arena,
                                          const LevelValues<Value>& level, const Aggregates& aggregates,
                                          Prolongator kind) {
  const BlockMatrix<Value>& a = level.a;
  const auto mark = arena.mark();
  // The tentative prolongator's products have no more blocks than A.
  const std::int64_t most_coarse = kind == Prolongator::smoothed
                                       ? 2 * a.point_entries() / level.modes.count / level.modes.count
                                       : a.entries;
  const BlockPattern p =
      prolongator_pattern(work.space, arena, aggregates.graph, aggregates.of_nodes, aggregates.count, kind);
  if (const auto ap = product_pattern(work, arena, a, p, 4 * a.entries, Order::any)) {
    const BlockPattern r = transpose_pattern(work, arena, p);
    if (const auto coarse = product_pattern(work, arena, r, *ap, most_coarse, Order::rising))
      return Coarsening{aggregates.of_nodes, list_members(work, arena, aggregates), kind, p, r, *ap, *coarse};
  }
  arena.rewind(mark);
  arena.trim(work.space);
  return std::nullopt;
}

/// Gives `level` its P and R, and returns the next level, whose rows are still to be surveyed.
template <class Device, class Value>
LevelValues<Value> coarsen(Workspace<Device>& work, LevelValues<Value>& level, const Coarsening& plan) {
  const BlockMatrix<Value>& a = level.a;
  const int count = level.modes.count;
  const std::int64_t coarse_rows = std::int64_t{plan.members.rows} * count;
  const auto take_values = [&](const BlockPattern& pattern, int height) {
    return work.template take<Value>(pattern.entries * height * count);
  };
  Value* p = take_values(plan.p, a.height);
  Value* r = take_values(plan.r, a.height);
  Value* coarse = take_values(plan.coarse, count);
  auto* scales = work.template take<double>(coarse_rows);
  LevelValues<Value> next;
  next.modes = {work.template take<Value>(coarse_rows * count), count};
  next.scales = scales;
  {
    // Each row of a scalar problem has a bound of its own. That is too far above the eigenvalues for blocks.
    constexpr int lanczos_steps = 6;
    const double omega = plan.kind == Prolongator::tentative ? 0
                         : a.height == 1 && count == 1 ? 1.7
                                                       : 1.4 / largest_eigenvalue(work, level, lanczos_steps);
    const ArenaScope scope(work.arena);
    const auto factors =
        level.sample.skew > 0 ? find_restriction_factors(work, a, level.rows) : RestrictionFactors{};
    const Modes<Value> tentative{work.template take<Value>(a.point_rows() * count), count};
    share_each_row(
        "KokkosSparse::multigrid::prolongator[tentative]", work.space,
        {plan.members.rows, is_host<Device> ? a.point_rows() * count * count : plan.members.entries},
        Orthonormalise<Value>{plan.members, a.height, level.modes, level.rows.diagonal, level.scales,
                              factors.weights, tentative, next.modes, scales});
    smooth_prolongator(work.space,
                       ProlongatorParts<Value>{a, level.rows.inverse, plan.aggregates, level.modes, tentative,
                                               next.modes, omega, plan.p, p});
    level.p = {plan.p, a.height, count, p};
    level.r = transpose_values(work, adjoint_restriction(work, level.p, tentative, plan.aggregates, factors),
                               plan.r, r);
  }
  const ArenaScope scope(work.arena);
  const BlockMatrix<Value> ap = product_values(work, a, level.p, plan.ap, take_values(plan.ap, a.height));
  next.a = product_values(work, level.r, ap, plan.coarse, coarse);
  return next;
}

}  // namespace ksparse::detail
