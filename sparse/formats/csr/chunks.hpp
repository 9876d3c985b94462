#pragma once

// CSR cut into chunks, each of which one warp takes: whole rows that do not need each other, with no more
// entries than its lanes hold in registers, or else one row.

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

/// Runs of positions that a chunk may not cross. Longer runs fill their chunks better, so they span several
/// slices unless a task has more than one.
template <class Device>
Array<Span, Device> independent_runs(const SpaceOf<Device>& space, const Schedule<Device>& schedule) {
  constexpr int longest = 8 * lane_count;
  std::vector<Span> runs;
  for (const Stage& stage : schedule.stages.empty() ? std::vector{schedule.whole} : schedule.stages) {
    if (stage.depth != 1) return schedule.spans;
    for (std::int64_t done = 0; done < stage.positions; done += longest)
      runs.push_back({stage.first_position + static_cast<int>(done),
                      static_cast<int>(lesser<std::int64_t>(longest, stage.positions - done))});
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
  const auto numbers = uninitialised<Array<int, Device>>("KokkosSparse::csr::chunk_numbers", space, rows + 1);
  const auto runs = independent_runs(space, schedule);
  const int size = schedule.size;
  const auto run_count = static_cast<std::int64_t>(runs.size());
  Kokkos::parallel_for(
      "KokkosSparse::csr::cut_chunks", range(space, run_count * (rows > size ? 2 : 1)),
      KOKKOS_LAMBDA(std::int64_t item) {
        const Span span = runs(item % run_count);
        const std::int64_t first = item < run_count ? span.first : rows - span.first - span.count;
        std::int64_t start = first;
        for (std::int64_t row = first; row < first + span.count; ++row) {
          const bool begins = row == first || offsets[row + 1] - offsets[start] > capacity ||
                              (row - start + 1) * node_size > lane_count;
          if (begins) start = row;
          numbers(row) = begins ? 1 : 0;
        }
      });
  const int count = counts_to_starts(space, numbers);
  const auto starts = uninitialised<Array<Chunk, Device>>("KokkosSparse::csr::chunks", space, count + 1LL);
  Kokkos::parallel_for(
      "KokkosSparse::csr::list_chunks", range(space, rows + 1), KOKKOS_LAMBDA(std::int64_t row) {
        if (row == rows || numbers(row + 1) > numbers(row)) starts(numbers(row)) = {offsets[row], row};
      });
  const int first = to_host<Device>(space, numbers.data() + size, 1)[0];
  return {starts, first, count - first};
}

}  // namespace ksparse::detail
