#pragma once

// Compact clusters by repeated matching: in each round, two clusters merge if each is the other's best
// neighbour. The size allowed doubles from 2 up to the one asked for. Long rows stay alone.

#include <ksparse/ordering/graph.hpp>

namespace ksparse::detail {

template <class Device>
struct Clusters {
  Groups<int, Device> groups;
  Array<int, Device> cluster_of;

  Grouping grouping() const {
    return {groups.count(), 1, 1, groups.starts.data(), groups.members.data(), cluster_of.data()};
  }
};

/// A cluster is named by its lowest vertex, and lists its members through `next`.
template <class Device>
struct Matching {
  static constexpr int none = -1;
  static constexpr int alone = 1 << 30;  // the size of a long row

  Pattern edges;
  Array<int, Device> cluster_of;
  Array<int, Device> next;
  Array<int, Device> sizes;  // 0 for a vertex that names no cluster
  Array<int, Device> choices;
  Array<Count, Device> merged;
  int limit = 2;
  bool is_new_limit = true;

  /// Both clusters rank a merger alike: most edges between them for their size, then the nearest in number.
  /// The last term pairs a chain of equally distant clusters off from its start, which cuts a grid into
  /// boxes.
  KOKKOS_FORCEINLINE_FUNCTION Count rank(int cluster, int other, int joining_edges) const {
    const auto density =
        lesser<Count>(Count(joining_edges) * 4096 / (sizes(cluster) + sizes(other)), 1U << 30);
    const unsigned distance = greater(cluster, other) - lesser(cluster, other);
    return (density + 1) << 32 | (0x7fffffffU - distance) << 1 | (~(lesser(cluster, other) / distance) & 1U);
  }

  /// Calls visit(other) for each edge to a cluster that is small enough to merge with. A CPU looks up a batch
  /// of edges at a time, so that their cache misses overlap.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_candidate(int cluster, Visit visit) const {
    const int room = limit - sizes(cluster);
    if constexpr (is_host<Device>) {
      constexpr int batch = 512;  // no member's row is long
      int others[batch + longest_short_row];
      int found_sizes[batch + longest_short_row];
      const int* const owners = cluster_of.data();
      for (int member = cluster; member != none;) {
        int count = 0;
        for (; member != none && count < batch; member = next(member)) {
          edges.columns.visit([&, begin = edges.begin(member), end = edges.end(member),
                               rows = edges.rows](const auto* columns) {
            for (std::int64_t k = begin; k < end; ++k)
              others[count++] = owners[columns[k] < rows ? columns[k] : member];
          });
        }
        for (int k = 0; k < count; ++k) found_sizes[k] = sizes(others[k]);
        int kept = 0;
        for (int k = 0; k < count; ++k) {
          const int other = others[k];
          const int fits = int{other != cluster} & int{found_sizes[k] <= room};
          others[kept] = other;
          kept += fits;
        }
        for (int k = 0; k < kept; ++k) visit(others[k]);
      }
    } else {
      for (int member = cluster; member != none; member = next(member)) {
        each_neighbour(edges, member, [&](int vertex) {
          const int other = cluster_of(vertex);
          if (other != cluster && sizes(other) <= room) visit(other);
        });
      }
    }
  }

  KOKKOS_FUNCTION int best_neighbour(int cluster) const {
    constexpr int slots = 64;  // a cluster with more neighbours chooses among those that find a slot
    int others[slots];
    int counts[slots];
    Count used = 0;
    each_candidate(cluster, [&](int other) {
      unsigned slot = (static_cast<unsigned>(other) * 0x9e3779b1U) >> 26;
      for (int probes = 0; probes < 8; ++probes, slot = (slot + 1) % slots) {
        if ((used >> slot & 1) == 0) {
          used |= Count{1} << slot;
          others[slot] = other;
          counts[slot] = 0;
        }
        if (others[slot] != other) continue;
        ++counts[slot];
        return;
      }
    });
    int best = none;
    for (Count highest = 0; used != 0; used &= used - 1) {
      const int slot = lowest_clear_bit(~used);
      if (const Count own = rank(cluster, others[slot], counts[slot]); own > highest) {
        highest = own;
        best = others[slot];
      }
    }
    return best;
  }

  struct Choose {};
  KOKKOS_FUNCTION void operator()(Choose, std::int64_t vertex) const {
    if (!is_new_limit && choices(vertex) == none) return;  // its neighbours have only grown
    const int size = sizes(vertex);
    choices(vertex) = size > 0 && size < limit ? best_neighbour(static_cast<int>(vertex)) : none;
  }

  struct Merge {};
  KOKKOS_FUNCTION void operator()(Merge, std::int64_t vertex) const {
    const int other = choices(vertex);
    if (other <= vertex || choices(other) != vertex) return;
    int last = other;
    for (int member = other; member != none; member = next(member)) {
      cluster_of(member) = static_cast<int>(vertex);
      last = member;
    }
    next(last) = next(vertex);
    next(vertex) = other;
    sizes(vertex) += sizes(other);
    sizes(other) = 0;
    keep_greatest(merged(0), 1);
  }
};

/// Connected clusters of at most `size` vertices, in the order of their lowest vertices. The vertices are
/// `nodes` of the matrix `a`.
template <class Device>
KSPARSE_HAS_LAMBDA Clusters<Device> find_clusters(const SpaceOf<Device>& space, const Pattern& edges,
                                                  int size, const Pattern& a, const Grouping& nodes) {
  using Match = Matching<Device>;
  using Index = Kokkos::IndexType<std::int64_t>;
  const auto array = [&](const char* label) {
    return uninitialised<Array<int, Device>>(label, space, edges.rows + 1LL);
  };
  Match match{edges,
              array("KokkosSparse::clustering::cluster_of"),
              array("KokkosSparse::clustering::next"),
              array("KokkosSparse::clustering::sizes"),
              array("KokkosSparse::clustering::choices"),
              make_tally<Device>(space, {0})};
  Kokkos::parallel_for(
      "KokkosSparse::clustering::start", range(space, edges.rows), KOKKOS_LAMBDA(std::int64_t vertex) {
        match.cluster_of(vertex) = static_cast<int>(vertex);
        match.next(vertex) = Match::none;
        // A long row's segments are summed ahead of its stage, so it must need no row of its own cluster.
        std::int64_t longest = edges.length(vertex);
        for (int k = 0; k < nodes.node_size; ++k)
          longest = greater(longest, a.length(nodes.member(vertex, 0) * nodes.node_size + k));
        match.sizes(vertex) = longest > longest_short_row ? Match::alone : 1;
      });
  size = lesser(size, lesser(edges.rows, Match::alone / 2));
  for (int reached = 1; reached < size; reached = match.limit) {
    match.limit = lesser(2 * reached, size);
    match.is_new_limit = true;
    for (int rounds = match.limit < size ? 3 : 8; rounds > 0; --rounds) {
      copy_to_device<Device>(space, match.merged.data(), std::vector<Count>{0});
      Kokkos::parallel_for(
          "KokkosSparse::clustering::choose",
          Kokkos::RangePolicy<SpaceOf<Device>, Index, typename Match::Choose>(space, 0, edges.rows), match);
      Kokkos::parallel_for(
          "KokkosSparse::clustering::merge",
          Kokkos::RangePolicy<SpaceOf<Device>, Index, typename Match::Merge>(space, 0, edges.rows), match);
      if (to_host(space, match.merged)[0] == 0) break;
      match.is_new_limit = false;
    }
  }

  Kokkos::parallel_for(
      "KokkosSparse::clustering::count", range(space, edges.rows),
      KOKKOS_LAMBDA(std::int64_t vertex) { match.sizes(vertex) = match.sizes(vertex) > 0 ? 1 : 0; });
  const int count = counts_to_starts(space, match.sizes);
  const auto numbers =
      uninitialised<Array<int, Device>>("KokkosSparse::clustering::cluster_of", space, edges.rows);
  Kokkos::parallel_for(
      "KokkosSparse::clustering::number", range(space, edges.rows),
      KOKKOS_LAMBDA(std::int64_t vertex) { numbers(vertex) = match.sizes(match.cluster_of(vertex)); });
  return {group_by<int>(space, numbers, count), numbers};
}

}  // namespace ksparse::detail
