#pragma once

// Compact pieces of a graph whose numbering is scattered. A GPU takes each colour's vertices piece by piece,
// so that the rows of a block share the cache lines of x. The colours are the same as without them.
//
// The pieces grow breadth first from seeds, all at once. A vertex joins the nearest seed, and the one with
// the lowest number among equals, so the result does not depend on the threads.

#include <ksparse/ordering/graph.hpp>

#include <algorithm>

namespace ksparse::detail {

inline constexpr int vertex_samples = 1024;

KOKKOS_FORCEINLINE_FUNCTION int sampled_vertex(std::int64_t sample, int vertices) {
  return static_cast<int>(scramble(sample, 0) % vertices);
}

/// Whether the graph is large, and more than `share` of a sample of its edges span at least `distance`.
template <class Device>
KSPARSE_HAS_LAMBDA bool is_scattered(const SpaceOf<Device>& space, const Pattern& edges, int distance = 256,
                                     double share = 0.75) {
  constexpr int none = 0;
  constexpr int near = 1;
  constexpr int far = 2;
  if (edges.rows < CudaConstants::fewest_rows_for_pieces) return false;
  const Temporary<int, SpaceOf<Device>> room(space, vertex_samples);
  int* const votes = room.data();
  Kokkos::parallel_for(
      "KokkosSparse::pieces::sample[edges]", range(space, vertex_samples),
      KOKKOS_LAMBDA(std::int64_t sample) {
        const int vertex = sampled_vertex(sample, edges.rows);
        const std::int64_t length = edges.length(vertex);
        const int other =
            length > 0
                ? edges.column(edges.begin(vertex) + static_cast<std::int64_t>(scramble(sample, 1) % length))
                : vertex;
        const bool is_near = other > vertex - distance && other - distance < vertex;
        votes[sample] = other == vertex || other >= edges.rows ? none : is_near ? near : far;
      });
  const std::vector<int> found = to_host<Device>(space, votes, vertex_samples);
  const auto count = [&](int kind) {
    return static_cast<double>(std::count(found.begin(), found.end(), kind));
  };
  return count(far) > share * (count(near) + count(far));
}

/// One round. A key holds its vertex's distance from a seed, and below that its piece.
struct GrowPieces {
  static constexpr int piece_bits = 24;
  static constexpr int unreached = 127;

  Pattern edges;
  int* keys;
  int size;
  int round;  // -1 sows the seeds

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t index) const {
    const auto vertex = static_cast<int>(index);
    if (round < 0) {
      const int piece = vertex / size;
      keys[vertex] =
          piece + (scramble(piece, 2) % size == Count(vertex % size) ? 0 : unreached << piece_bits);
    } else if (const int key = peek(keys[vertex]); key >> piece_bits == round) {
      KSPARSE_UNROLL_BY_8
      for (std::int64_t k = edges.begin(vertex), end = edges.end(vertex); k < end; ++k) {
        if (const int other = edges.column(k); other < edges.rows)
          keep_least(keys[other], key + (1 << piece_bits));
      }
    }
  }
};

/// Lists the vertices in `order`, by piece and then by distance. One that no seed reaches stays with those of
/// near numbers.
template <class Device>
KSPARSE_HAS_LAMBDA void order_by_pieces(const SpaceOf<Device>& space, const Pattern& edges, int* order) {
  constexpr int rounds_at_once = 16;  // enough for a mesh in three dimensions
  constexpr int piece_bits = GrowPieces::piece_bits;
  constexpr int size = CudaConstants::rows_in_piece;
  const Temporary<int, SpaceOf<Device>> room(space, std::int64_t{edges.rows} + vertex_samples);
  int* const keys = room.data();
  int* const distances = keys + edges.rows;  // of a sample
  int round = -1;
  for (bool has_enough = false; !has_enough;) {
    Sequence<SpaceOf<Device>>::run("KokkosSparse::pieces::grow", space, {}, [&](auto& sequence) {
      for (const int end = greater(round, 0) + rounds_at_once; round < end; ++round)
        sequence.launch_threads(edges.rows, GrowPieces{edges, keys, size, round});
    });
    Kokkos::parallel_for(
        "KokkosSparse::pieces::sample[distances]", range(space, vertex_samples),
        KOKKOS_LAMBDA(std::int64_t sample) {
          distances[sample] = keys[sampled_vertex(sample, edges.rows)] >> piece_bits;
        });
    const std::vector<int> found = to_host<Device>(space, distances, vertex_samples);
    has_enough = std::count(found.begin(), found.end(), GrowPieces::unreached) < vertex_samples / 16 ||
                 std::count(found.begin(), found.end(), round) == 0 ||
                 round + rounds_at_once >= GrowPieces::unreached;
  }
  const auto pieces = static_cast<int>(divide_up(edges.rows, size));
  const int scale = round / rounds_at_once;
  Kokkos::parallel_for(
      "KokkosSparse::pieces::rank", range(space, edges.rows), KOKKOS_LAMBDA(std::int64_t vertex) {
        const int shell = lesser((keys[vertex] >> piece_bits) / scale, rounds_at_once - 1);
        const int piece = keys[vertex] & ((1 << piece_bits) - 1);
        keys[vertex] = piece * rounds_at_once + shell;
      });
  sort_by_keys<int>(space, Array<int, Device>(keys, edges.rows), pieces * rounds_at_once - 1, nullptr, order);
}

}  // namespace ksparse::detail
