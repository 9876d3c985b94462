#pragma once

// CSR cut into chunks, each of which one warp takes: whole rows that do not need each other, with no more
// entries than its lanes hold in registers, or else one row.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/formats/schedule.hpp>

namespace ksparse::detail {

/// Where a chunk starts. The next one starts where it ends.
struct alignas(16) Chunk {
  std::int64_t slot;
  std::int64_t row;
};

template <class Device>
struct Chunks {
  Array<Chunk, Device> starts;
  int first = 0;  // the chunks of the first `size` rows
  int upper = 0;  // the others

  /// The warps of a launch: whole blocks, and as many for either triangle.
  std::int64_t warps() const {
    constexpr int block = CudaConstants::warps_per_chunk_block;
    return divide_up(greater(first, upper), block) * block;
  }
};

/// A cache line for the counter of a solve's blocks.
inline constexpr int ticket_words = 32;

/// That counter at zero, and then words with all bits set.
template <class Device>
KSPARSE_HAS_LAMBDA Array<unsigned, Device> unset_words(const SpaceOf<Device>& space, std::int64_t count) {
  const auto words = uninitialised<Array<unsigned, Device>>("KokkosSparse::csr::published", space, count);
  Kokkos::parallel_for(
      "KokkosSparse::csr::unset", range(space, count),
      KOKKOS_LAMBDA(std::int64_t k) { words(k) = k < ticket_words ? 0U : ~0U; });
  return words;
}

/// Rising runs of positions that a chunk may not cross. Longer runs fill their chunks better, so they span
/// several slices if all tasks have one depth.
template <class Device>
Array<Span, Device> independent_runs(const SpaceOf<Device>& space, const Schedule<Device>& schedule) {
  constexpr int longest = 8 * lane_count;
  std::vector<Span> runs;
  for (const Stage& stage : schedule.stages.empty() ? std::vector{schedule.whole} : schedule.stages) {
    if (stage.depth == 0) return schedule.spans;
    const int clusters = stage.positions / stage.depth;
    for (int d = 0; d < stage.depth; ++d) {
      for (std::int64_t done = 0; done < clusters; done += longest)
        runs.push_back({stage.first_position + d * clusters + static_cast<int>(done),
                        static_cast<int>(lesser<std::int64_t>(longest, clusters - done))});
    }
  }
  return to_device<Device>("KokkosSparse::csr::runs", space, runs);
}

/// `rows` is the schedule's size, or twice that for two triangles. Each row of a node needs a lane.
template <class Device>
KSPARSE_HAS_LAMBDA Chunks<Device> cut_chunks(const SpaceOf<Device>& space, Indices offsets, std::int64_t rows,
                                             std::int64_t entries, int node_size,
                                             const Schedule<Device>& schedule) {
  // A solve whose stages leave the device idle is bound by latency, and is faster with more, smaller chunks.
  const bool is_thin =
      rows > schedule.size &&
      entries < CudaConstants::entries_in_thin_stage * static_cast<std::int64_t>(2 * schedule.stages.size());
  const int capacity = CudaConstants::entries_per_lane[node_size - 1] * lane_count / (is_thin ? 2 : 1);
  const auto runs = independent_runs(space, schedule);
  const auto run_count = static_cast<std::int64_t>(runs.size());
  const std::int64_t items = run_count * (rows > schedule.size ? 2 : 1);
  const Temporary<int, SpaceOf<Device>> room(space, items + 1);
  int* const numbers = room.data();  // of each run's first chunk
  Chunks<Device> chunks;
  for (const bool place : {false, true}) {
    Chunk* const starts = chunks.starts.data();
    Kokkos::parallel_for(
        place ? "KokkosSparse::csr::cut_chunks[place]" : "KokkosSparse::csr::cut_chunks[count]",
        range(space, items + 1), KOKKOS_LAMBDA(std::int64_t item) {
          int number = place ? numbers[item] : 0;
          if (item == items) {
            if (place) starts[number] = {offsets[rows], rows};
            return;
          }
          const Span span = runs(item < run_count ? item : items - 1 - item);
          const std::int64_t first = item < run_count ? span.first : rows - span.first - span.count;
          Chunk start{};
          std::int64_t begin = offsets[first];
          for (std::int64_t row = first; row < first + span.count; ++row) {
            const std::int64_t end = offsets[row + 1];
            if (row == first || end - start.slot > capacity ||
                (row - start.row + 1) * node_size > lane_count) {
              start = {begin, row};
              if (place) starts[number] = start;
              ++number;
            }
            begin = end;
          }
          if (!place) numbers[item] = number;
        });
    if (place) break;
    const int count = counts_to_starts(space, Array<int, Device>(numbers, items + 1));
    chunks.first = items > run_count ? to_host<Device>(space, numbers + run_count, 1)[0] : count;
    chunks.upper = count - chunks.first;
    chunks.starts = uninitialised<Array<Chunk, Device>>("KokkosSparse::csr::chunks", space, count + 1LL);
  }
  space.fence();
  return chunks;
}

}  // namespace ksparse::detail
