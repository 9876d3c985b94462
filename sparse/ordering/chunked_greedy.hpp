#pragma once

// The host's chunked greedy colouring. The vertices are cut into chunks, and every 128th chunk belongs to one
// round. A round's chunks go at once, but leave out each vertex with a neighbour in an earlier one of them.
// Those few follow in turn. So each edge is read about once, and the result does not depend on the threads.

#include <ksparse/backend/sequence.hpp>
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
Colouring<Device> colour_by_chunks(const SpaceOf<Device>& space, const Pattern& edges,
                                   const Array<int, Device>& long_rows) {
  const auto colours = filled<int, Device>("KokkosSparse::colouring::colours", space, edges.rows, no_colour);
  const ChunkedGreedy greedy{edges, colours.data()};
  const std::int64_t chunks = divide_up(edges.rows, ChunkedGreedy::chunk_length);
  const auto rounds = static_cast<int>(lesser<std::int64_t>(chunks, ChunkedGreedy::count));
  Count used = 1;
  Sequence<SpaceOf<Device>>::run("KokkosSparse::colouring::greedy", space, {}, [&](auto& sequence) {
    keep_greatest(used,
                  greedy.colour_in_turn(long_rows.data(), static_cast<std::int64_t>(long_rows.size())) + 1);
    // Each round takes two steps: its chunks, and then what they have left out.
    sequence.launch_stages(
        2 * rounds,
        [&](int step) { return step % 2 == 0 ? divide_up(chunks - step / 2, ChunkedGreedy::count) : 1; },
        [&](int step, std::int64_t first, std::int64_t last) {
          for (std::int64_t k = first; k < last; ++k)
            keep_greatest(used, 1 + (step % 2 == 0 ? greedy.colour_chunk(k * ChunkedGreedy::count + step / 2)
                                                   : greedy.finish_round(step / 2)));
        });
  });
  return {colours, static_cast<int>(used)};
}

}  // namespace ksparse::detail
