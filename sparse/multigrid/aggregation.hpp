#pragma once

// Aggregates of nodes. Roots are chosen at least three mutual links apart, and take their neighbours. Each
// other node joins the aggregate that it is most strongly linked to. A node without links joins none.

#include <ksparse/multigrid/strength.hpp>

#include <climits>

namespace ksparse::detail {

inline constexpr int no_aggregate = -1;

/// How many taken neighbours each neighbour of a new root may have, on a CPU. A limit keeps the roots further
/// apart. It pays where the usual aggregates leave a coarse level of more than half the entries: with short
/// rows, and with more modes than unknowns at a node.
inline int choose_crowding(Load load, int size, int modes) {
  if (modes > size) return 2;
  return modes == 1 && load.entries <= 8 * load.rows ? 1 : INT_MAX;
}

/// For CPUs: a node becomes a root if it and all its neighbours are free. Fixed runs of nodes first take
/// those that they can judge alone, and one pass then takes the rest. Sets roots[node] for the roots and
/// their neighbours.
template <class Space>
void choose_roots_greedily(const Space& space, const StrengthGraph& graph, int crowding, int* roots) {
  constexpr int longest_judged = 256;  // a hub would be counted again for each of its neighbours
  const auto take = [&](std::int64_t first, std::int64_t last) {
    const auto is_taken = [&](const Link& link) {
      return link.node < first || link.node >= last || roots[link.node] != no_aggregate;
    };
    const auto is_crowded = [&](const Link& link) {
      const Link* next = graph.of(link.node);
      const int count = graph.mutual_counts[link.node];
      return count > crowding && count <= longest_judged &&
             std::count_if(next, next + count, is_taken) > crowding;
    };
    for (auto node = static_cast<int>(first); node < last; ++node) {
      if (roots[node] != no_aggregate || graph.mutual_counts[node] == 0) continue;
      const Link* links = graph.of(node);
      const Link* end = links + graph.mutual_counts[node];
      if (std::any_of(links, end, is_taken) || std::any_of(links, end, is_crowded)) continue;
      roots[node] = node;
      for (; links < end; ++links) roots[links->node] = node;
    }
  };
  constexpr std::int64_t shortest_run = 1 << 17;  // so that few aggregates meet the end of one
  const std::int64_t nodes = graph.a.rows;
  const std::int64_t runs =
      greater<std::int64_t>(1, lesser<std::int64_t>(HostConstants::tasks_per_colour, nodes / shortest_run));
  launch_on_lanes("KokkosSparse::multigrid::aggregate[greedy]", space, runs,
                  [&](const auto&, std::int64_t run) {
                    std::fill(roots + nodes * run / runs, roots + nodes * (run + 1) / runs, no_aggregate);
                    take(nodes * run / runs, nodes * (run + 1) / runs);
                  });
  launch_on_lanes("KokkosSparse::multigrid::aggregate[greedy]", space, runs > 1 ? 1 : 0,
                  [&](const auto&, std::int64_t) { take(0, nodes); });
}

/// A shuffle of the 31-bit numbers: no two nodes have the same.
KOKKOS_FORCEINLINE_FUNCTION unsigned priority_of(std::int64_t node) {
  constexpr unsigned mask = 0x7fffffffU;
  auto bits = static_cast<unsigned>(node);
  for (int round = 0; round < 3; ++round) bits = ((bits ^ bits >> 15) * 0x2c1b3c6dU) & mask;
  return bits;
}

/// For GPUs: a maximal independent set at distance 2, in rounds. An undecided node becomes a root if it has
/// the highest priority within two links, and gives up if a root is that near. Sets roots[node] for the
/// roots.
template <class Device>
KSPARSE_HAS_LAMBDA void choose_roots_in_rounds(Workspace<Device>& work, const StrengthGraph& graph,
                                               int* roots) {
  constexpr unsigned gave_up = 0;
  constexpr unsigned is_root = ~0U;
  constexpr int rounds_per_wait = 4;
  const Load load = graph.a.load();
  const ArenaScope scope(work.arena);
  auto* keys = work.template take<unsigned>(load.rows);
  auto* nearby = work.template take<unsigned>(load.rows);  // the highest key within one link
  int* last_open_round = work.upload(std::vector<int>{-1});
  for_each_row(
      "KokkosSparse::multigrid::aggregate[priorities]", work.space, load, KOKKOS_LAMBDA(std::int64_t node) {
        nearby[node] = keys[node] = graph.mutual_counts[node] > 0 ? 1 + priority_of(node) : gave_up;
        roots[node] = no_aggregate;
      });
  for (int round = 0;; ++round) {
    for_each_row(
        "KokkosSparse::multigrid::aggregate[spread]", work.space, load, KOKKOS_LAMBDA(std::int64_t node) {
          if (nearby[node] == is_root || nearby[node] == gave_up) return;  // either is final
          unsigned highest = keys[node];
          const Link* links = graph.of(node);
          KSPARSE_UNROLL_BY_4
          for (int k = 0, count = graph.mutual_counts[node]; k < count; ++k)
            highest = greater(highest, keys[links[k].node]);
          nearby[node] = highest;
        });
    for_each_row(
        "KokkosSparse::multigrid::aggregate[decide]", work.space, load, KOKKOS_LAMBDA(std::int64_t node) {
          if (keys[node] == is_root || keys[node] == gave_up) return;
          unsigned highest = nearby[node];
          const Link* links = graph.of(node);
          KSPARSE_UNROLL_BY_4
          for (int k = 0, count = graph.mutual_counts[node]; k < count; ++k)
            highest = greater(highest, nearby[links[k].node]);
          if (highest == is_root) {
            keys[node] = gave_up;
          } else if (highest == keys[node]) {
            keys[node] = is_root;
            roots[node] = static_cast<int>(node);
          } else if (peek(*last_open_round) != round) {
            *last_open_round = round;
          }
        });
    if ((round + 1) % rounds_per_wait == 0 && to_host<Device>(work.space, last_open_round, 1)[0] != round)
      break;
  }
}

enum class Joining { mutual_links, any_links, last_chance };

/// Free nodes join the aggregate of their strongest link. In the last pass, one that finds none is a root.
template <class Space>
KSPARSE_HAS_LAMBDA void join_aggregates(const Space& space, const StrengthGraph& graph, const int* before,
                                        int* after, Joining how) {
  for_each_row(
      "KokkosSparse::multigrid::aggregate[join]", space, graph.a.load(), KOKKOS_LAMBDA(std::int64_t node) {
        after[node] = before[node];
        if (before[node] != no_aggregate) return;
        const Link* links = graph.of(node);
        const int count = how == Joining::mutual_links ? graph.mutual_counts[node] : graph.counts[node];
        int root = how == Joining::last_chance && count > 0 ? static_cast<int>(node) : no_aggregate;
        float most = 0;
        for (int k = 0; k < count; ++k) {
          const int other = before[links[k].node];
          const bool is_better = other != no_aggregate && links[k].weight > most;
          most = is_better ? links[k].weight : most;
          root = is_better ? other : root;
        }
        after[node] = root;
      });
}

/// Writes each node's aggregate, numbered in the order of the roots, and returns how many there are.
template <class Device>
KSPARSE_HAS_LAMBDA int aggregate(Workspace<Device>& work, const StrengthGraph& graph,
                                 [[maybe_unused]] int crowding, int* aggregates) {
  const int nodes = graph.a.rows;
  const ArenaScope scope(work.arena);
  int* roots = work.template take<int>(nodes);
  int* numbers = work.template take<int>(nodes + 1LL);
  if constexpr (is_host<Device>) {
    choose_roots_greedily(work.space, graph, crowding, roots);
  } else {
    choose_roots_in_rounds(work, graph, aggregates);
    join_aggregates(work.space, graph, aggregates, roots, Joining::mutual_links);
  }
  join_aggregates(work.space, graph, roots, aggregates, Joining::mutual_links);
  join_aggregates(work.space, graph, aggregates, numbers, Joining::any_links);
  join_aggregates(work.space, graph, numbers, roots, Joining::last_chance);
  for_each_row(
      "KokkosSparse::multigrid::aggregate[count]", work.space, {nodes, 0},
      KOKKOS_LAMBDA(std::int64_t node) { numbers[node] = roots[node] == node ? 1 : 0; });
  const int count = counts_to_offsets<Device>(work.space, numbers, nodes);
  for_each_row(
      "KokkosSparse::multigrid::aggregate[number]", work.space, {nodes, 0}, KOKKOS_LAMBDA(std::int64_t node) {
        aggregates[node] = roots[node] == no_aggregate ? no_aggregate : numbers[roots[node]];
      });
  return count;
}

}  // namespace ksparse::detail
