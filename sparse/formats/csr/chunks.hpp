#pragma once

// CSR cut into chunks, each of which one warp takes: whole rows of one slice, with no more entries than its
// lanes hold in registers, or else one longer row.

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
Array<unsigned, Device> unset_words(const SpaceOf<Device>& space, std::int64_t count) {
  const auto words = uninitialised<Array<unsigned, Device>>("KokkosSparse::csr::published", space, count);
  Kokkos::parallel_for(
      "KokkosSparse::csr::unset", range(space, count),
      KOKKOS_LAMBDA(std::int64_t k) { words(k) = k < ticket_words ? 0U : ~0U; });
  return words;
}

/// `rows` is the schedule's size, or twice that for two triangles. Each row of a node needs a lane.
template <class Device>
Chunks<Device> cut_chunks(const SpaceOf<Device>& space, Indices offsets, std::int64_t rows, int node_size,
                          const Schedule<Device>& schedule) {
  const int capacity = CudaConstants::entries_per_lane[node_size - 1] * lane_count;
  const auto numbers = uninitialised<Array<int, Device>>("KokkosSparse::csr::chunk_numbers", space, rows + 1);
  const Span* spans = data_or_null(schedule.spans);
  const int size = schedule.size;
  const int slices = schedule.slices;
  Kokkos::parallel_for(
      "KokkosSparse::csr::cut_chunks", range(space, std::int64_t{slices} * (rows > size ? 2 : 1)),
      KOKKOS_LAMBDA(std::int64_t item) {
        const auto slice = static_cast<int>(item % slices);
        const Span span = spans != nullptr ? spans[slice] : rows_of_slice(slice, size);
        const std::int64_t first = item < slices ? span.first : rows - span.first - span.count;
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
