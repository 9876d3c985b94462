#pragma once

// The host's chunked greedy colouring. The vertices are cut into chunks, and every 128th chunk belongs to one
// round. A round's chunks go at once, but leave out each vertex with a neighbour in an earlier one of them.
// Those few follow in turn. So each edge is read about once, and the result does not depend on the threads.

#include <ksparse/ordering/colouring.hpp>

namespace ksparse::detail {

struct ChunkedGreedy {
  static constexpr int chunk_length = 256;
  static constexpr int count = 128;

  Pattern edges;
  int* colours;

  /// Each returns the highest colour that it has given, or `no_colour`. Chunks may go at once if they are of
  /// one round.
  int colour_chunk(std::int64_t chunk) const;
  int finish_round(int round) const;
  int colour_in_turn(const int* vertices, std::int64_t size) const;
};

/// `edges` must have the reverse of each edge. Long rows go first, which takes fewer colours.
template <class Device>
Colouring<Device> colour_by_chunks(const SpaceOf<Device>& space, const Pattern& edges) {
  const auto colours = filled<int, Device>("KokkosSparse::colouring::colours", space, edges.rows, no_colour);
  const auto long_rows = find_long_rows<Device>(space, edges);
  const ChunkedGreedy greedy{edges, colours.data()};
  Count used = 1;
  Kokkos::parallel_for("KokkosSparse::colouring::greedy[long_rows]", range(space, 1), [&](std::int64_t) {
    keep_greatest(used,
                  greedy.colour_in_turn(long_rows.data(), static_cast<std::int64_t>(long_rows.size())) + 1);
  });
  const std::int64_t chunks = divide_up(edges.rows, ChunkedGreedy::chunk_length);
  for (int round = 0; round < lesser<std::int64_t>(chunks, ChunkedGreedy::count); ++round) {
    Kokkos::parallel_for("KokkosSparse::colouring::greedy",
                         range(space, divide_up(chunks - round, ChunkedGreedy::count)),
                         [&, round](std::int64_t k) {
                           keep_greatest(used, greedy.colour_chunk(k * ChunkedGreedy::count + round) + 1);
                         });
    Kokkos::parallel_for("KokkosSparse::colouring::greedy[left_out]", range(space, 1),
                         [&, round](std::int64_t) { keep_greatest(used, greedy.finish_round(round) + 1); });
  }
  space.fence();
  return {colours, static_cast<int>(used)};
}

}  // namespace ksparse::detail
