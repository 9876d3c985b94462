#pragma once

// The graphs that orderings are made on: a matrix's pattern, its quotient by groups of rows, and either one
// made symmetric. A graph may repeat an edge, and its loops and its columns past the vertices count for
// nothing.

#include <ksparse/backend/tally.hpp>
#include <ksparse/formats/column_scans.hpp>
#include <ksparse/formats/schedule.hpp>

namespace ksparse::detail {

template <class Device>
struct Graph {
  Pattern edges;  // `rows` is the number of vertices
  Array<std::int64_t, Device> offsets;
  Array<int, Device> neighbours;  // both empty if `edges` is borrowed

  int vertices() const { return edges.rows; }

  static Graph owning(const Array<std::int64_t, Device>& offsets, const Array<int, Device>& neighbours) {
    const auto count = static_cast<int>(offsets.size() - 1);
    const auto entries = static_cast<std::int64_t>(neighbours.size());
    return {
        {count, count, entries, Indices(offsets.data()), Indices(neighbours.data())}, offsets, neighbours};
  }
};

template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void each_neighbour(const Pattern& edges, int vertex, Visit visit) {
  for (std::int64_t k = edges.begin(vertex), end = edges.end(vertex); k < end; ++k) {
    const int neighbour = edges.column(k);
    if (neighbour < edges.rows && neighbour != vertex) visit(neighbour);
  }
}

/// Groups of nodes, where a node is `node_size` consecutive vertices.
struct Grouping {
  int groups = 0;
  int node_size = 1;
  int rows_to_read = 1;           // of each node: 1 if its rows have the same columns
  const int* starts = nullptr;    // of each group in `members`; null for one node each
  const int* members = nullptr;   // null for the identity
  const int* group_of = nullptr;  // each node's, or -1; null for the identity

  KOKKOS_FORCEINLINE_FUNCTION int size(std::int64_t group) const {
    return mapped(starts, group + 1) - mapped(starts, group);
  }
  KOKKOS_FORCEINLINE_FUNCTION int member(std::int64_t group, int index) const {
    return mapped(members, mapped(starts, group) + index);
  }
};

/// The graph of the groups, in which most repeated edges are dropped.
template <class Device>
KSPARSE_HAS_LAMBDA Graph<Device> quotient(const SpaceOf<Device>& space, const Pattern& edges,
                                          const Grouping& grouping) {
  const auto offsets = uninitialised<Array<std::int64_t, Device>>("KokkosSparse::graph::offsets", space,
                                                                  grouping.groups + 1LL);
  Array<int, Device> neighbours;
  for (const bool place : {false, true}) {
    Kokkos::parallel_for(
        place ? "KokkosSparse::graph::quotient[place]" : "KokkosSparse::graph::quotient[count]",
        range(space, grouping.groups), KOKKOS_LAMBDA(std::int64_t group) {
          constexpr int remembered = 64;
          int seen[remembered];
          for (int& entry : seen) entry = -1;
          std::int64_t at = place ? offsets(group) : 0;
          for (int m = 0; m < grouping.size(group); ++m) {
            for (int row = 0; row < grouping.rows_to_read; ++row) {
              each_neighbour(edges, grouping.member(group, m) * grouping.node_size + row, [&](int vertex) {
                const int other =
                    mapped(grouping.group_of, grouping.node_size > 1 ? vertex / grouping.node_size : vertex);
                int& entry = seen[(static_cast<unsigned>(other) * 0x9e3779b1U) >> 26];
                if (other < 0 || other == group || entry == other) return;
                entry = other;
                if (place) neighbours(at) = other;
                ++at;
              });
            }
          }
          if (!place) offsets(group) = at;
        });
    if (place) break;
    neighbours = uninitialised<Array<int, Device>>("KokkosSparse::graph::neighbours", space,
                                                   counts_to_starts(space, offsets));
  }
  return Graph<Device>::owning(offsets, neighbours);
}

/// Calls visit(k, row) on a run of a pattern's entries, however long its rows are.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void each_entry(const Pattern& a, std::int64_t run, std::int64_t length,
                                            Visit visit) {
  std::int64_t k = run * length;
  const std::int64_t end = lesser(a.entries, k + length);
  for (auto row = partition_point(a.rows, [&](std::int64_t r) { return a.end(r) <= k; }); k < end; ++row) {
    for (const std::int64_t stop = lesser(end, a.end(row)); k < stop; ++k) visit(k, static_cast<int>(row));
  }
}

template <class Device>
inline constexpr std::int64_t entry_run = Constants<Device>::entries_per_item;

/// A sum of hashes in which each edge cancels its reverse.
template <class Device>
KOKKOS_FORCEINLINE_FUNCTION Count asymmetry_of_run(const Pattern& edges, std::int64_t run) {
  Count sum = 0;
  if constexpr (is_host<Device> && in_host_pass) {
    sum = sum_asymmetry(edges, run * entry_run<Device>, lesser(edges.entries, (run + 1) * entry_run<Device>));
  } else {
    each_entry(edges, run, entry_run<Device>, [&](std::int64_t k, int row) {
      const int column = edges.column(k);
      const Count hash = scramble(Count(lesser(row, column)) << 32 | greater(row, column), 1);
      sum += column >= edges.rows || column == row ? 0 : column < row ? hash : -hash;
    });
  }
  return sum;
}

/// Whether each edge has its reverse, as often. A 64-bit hash decides.
template <class Device>
KSPARSE_HAS_LAMBDA bool is_symmetric(const SpaceOf<Device>& space, const Pattern& edges) {
  const auto balance = make_tally<Device>(space, {0});
  const Share<Device> runs(divide_up(edges.entries, entry_run<Device>), 1);
  Kokkos::parallel_for(
      "KokkosSparse::graph::check_symmetry", range(space, runs.workers()),
      KOKKOS_LAMBDA(std::int64_t worker) {
        Count sum = 0;
        runs.each(worker, [&](std::int64_t run) { sum += asymmetry_of_run<Device>(edges, run); });
        add_to(balance(0), sum);
      });
  return to_host(space, balance)[0] == 0;
}

/// The graph with the reverse of each edge added.
template <class Device>
KSPARSE_HAS_LAMBDA Graph<Device> with_reversed_edges(const SpaceOf<Device>& space, const Pattern& edges) {
  const auto heads = uninitialised<Array<int, Device>>("KokkosSparse::graph::heads", space, edges.entries);
  const auto tails = uninitialised<Array<int, Device>>("KokkosSparse::graph::tails", space, edges.entries);
  const auto runs = range(space, divide_up(edges.entries, entry_run<Device>));
  Kokkos::parallel_for(
      "KokkosSparse::graph::list_edges", runs, KOKKOS_LAMBDA(std::int64_t run) {
        each_entry(edges, run, entry_run<Device>, [&](std::int64_t k, int row) {
          heads(k) = lesser(edges.column(k), edges.rows);
          tails(k) = row;
        });
      });
  const auto reversed = group_by<std::int64_t>(space, heads, edges.rows);
  const std::int64_t added = to_host<Device>(space, reversed.starts.data() + edges.rows, 1)[0];
  const auto offsets =
      uninitialised<Array<std::int64_t, Device>>("KokkosSparse::graph::offsets", space, edges.rows + 1LL);
  const auto neighbours =
      uninitialised<Array<int, Device>>("KokkosSparse::graph::neighbours", space, edges.entries + added);
  // Each vertex has its own edges, and then the reversed ones.
  Kokkos::parallel_for(
      "KokkosSparse::graph::add_reversed",
      range(space, greater<std::int64_t>(edges.entries, edges.rows + 1LL)), KOKKOS_LAMBDA(std::int64_t k) {
        if (k <= edges.rows) offsets(k) = edges.begin(k) + reversed.starts(k);
        if (k < edges.entries) neighbours(k + reversed.starts(tails(k))) = heads(k);
        if (k < added) neighbours(k + edges.end(heads(reversed.members(k)))) = tails(reversed.members(k));
      });
  space.fence();
  return Graph<Device>::owning(offsets, neighbours);
}

}  // namespace ksparse::detail
