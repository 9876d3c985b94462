#pragma once

// The order of a sweep, as the formats are told it.
//
// Each row has a position. A slice is up to 32 consecutive positions. A task is a run of slices that are
// taken in order, and a stage is a set of tasks that may go at once. Either the rows are permuted, and each
// lane of a task has rows that need no other lane's; or they stay in place, and a task is a block in natural
// order.
//
// With nodes, all but `size`, `rows` and `positions` count nodes in place of rows. A node's rows have
// consecutive positions, and are swept in turn.

#include <ksparse/backend/sort.hpp>
#include <ksparse/backend/transfer.hpp>

namespace ksparse::detail {

/// A row with more entries than this is long. It is cut into segments, which threads can share.
inline constexpr int longest_short_row = 255;
inline constexpr int segment_length = 1024;

/// Consecutive positions, or consecutive slices.
struct Span {
  int first;
  int count;
};

struct Stage {
  static constexpr int tiled = -1;

  int first_slice = 0;
  int tasks = 0;
  int depth = 1;       // slices in each task; 0 if that varies; or `tiled`, if the tasks are tiles
  int stride = 1;      // from one task's first slice to the next one's; 0 if `task_starts` has them
  int first_task = 0;  // in `task_starts` or `tile_starts`
  int first_position = 0;
  int positions = 0;
  int colour = 0;
  int first_segment = 0;
  int segments = 0;

  KOKKOS_FORCEINLINE_FUNCTION Span slices_of(int task, const int* task_starts) const {
    if (stride > 0) return {first_slice + task * stride, depth};
    const int first = task_starts[first_task + task];
    return {first, depth > 0 ? depth : task_starts[first_task + task + 1] - first};
  }
};

/// A cyclic colouring: colour(v) = step * v mod period.
struct Cycle {
  int period = 0;
  int step = 0;

  int colour(std::int64_t v) const { return static_cast<int>((v % period + period) * step % period); }
};

/// The rows of a slice, if the rows stay in place. The last block may have slices without any.
KOKKOS_FORCEINLINE_FUNCTION Span rows_of_slice(int slice, int rows) {
  return {slice * lane_count, lesser(+lane_count, rows - slice * lane_count)};
}

template <class Device>
struct Schedule {
  int size = 0;  // the rows that are swept
  int node_size = 1;
  int slices = 0;
  std::vector<Stage> stages;
  std::vector<Stage> colours;      // the stages before any were joined; several may have one colour
  Stage whole;                     // all slices at once, for work that has no order
  Array<int, Device> task_starts;  // each task's first slice; empty if every stage has a stride

  // If the rows are permuted:
  Array<int, Device> rows;            // of each position
  Array<int, Device> positions;       // of each row, or -1
  Array<Span, Device> spans;          // of each slice
  Array<int, Device> row_order;       // the slices in the order of their rows; empty if they are in it
  Array<int, Device> segment_starts;  // each position's first segment; empty if no row is long
  std::vector<Stage> tile_stages;     // a tile is a run of these, which one CPU thread takes in turn
  std::vector<int> tile_starts;

  // If they stay in place:
  int block_slices = 0;
  Cycle cycle;                                     // the blocks' colours, if they are cyclic
  Array<int, Device> block_colours;                // otherwise; `block_slices` is then a power of two
  std::vector<std::vector<int>> block_neighbours;  // with those: the blocks in which each has columns

  bool keeps_rows() const { return block_slices > 0; }
  int block_bits() const { return lowest_clear_bit(~(Count(block_slices) * lane_count)); }
  bool has_all_rows() const { return positions.size() == rows.size(); }
  bool ends_colour(std::size_t k) const {
    return k + 1 == colours.size() || colours[k + 1].colour != colours[k].colour;
  }
  std::size_t bytes() const {
    return bytes_of(task_starts, rows, positions, spans, row_order, segment_starts, block_colours);
  }

  /// These walk the caller's vectors in order, unless only some of the rows are swept.
  template <class Scalar>
  Transfer<Scalar> to_sweep_order(const Vectors<const Scalar>& from, const Vectors<Scalar>& to) const {
    if (has_all_rows()) return {from, nullptr, to, data_or_null(positions), size};
    return {from, rows.data(), to, nullptr, size};
  }
  template <class Scalar>
  Transfer<Scalar> to_given_order(const Vectors<const Scalar>& from, const Vectors<Scalar>& to) const {
    if (has_all_rows()) return {from, data_or_null(positions), to, nullptr, size};
    return {from, nullptr, to, rows.data(), size};
  }
};

/// A schedule without stages, for rows in place.
template <class Device>
Schedule<Device> unordered_schedule(int rows) {
  Schedule<Device> schedule;
  schedule.size = schedule.whole.positions = rows;
  schedule.slices = schedule.whole.tasks = static_cast<int>(divide_up(rows, lane_count));
  return schedule;
}

/// Turns a schedule of all the nodes into one of their rows.
template <class Device>
KSPARSE_HAS_LAMBDA void spread_over_rows(const SpaceOf<Device>& space, int node_size,
                                         Schedule<Device>& schedule) {
  schedule.node_size = node_size;
  schedule.size *= node_size;
  if (node_size == 1 || schedule.keeps_rows()) return;
  for (Array<int, Device>* map : {&schedule.rows, &schedule.positions}) {
    const Array<int, Device> nodes = *map;
    const auto rows = *map =
        uninitialised<Array<int, Device>>("KokkosSparse::schedule::rows", space, schedule.size);
    Kokkos::parallel_for(
        "KokkosSparse::schedule::spread", range(space, schedule.size), KOKKOS_LAMBDA(std::int64_t index) {
          const auto k = static_cast<int>(index);
          rows(k) = nodes(k / node_size) * node_size + k % node_size;
        });
    space.fence();
  }
}

/// Completes a schedule whose rows, spans and stages are set: cuts the long rows, and makes the whole stage.
template <class Device>
KSPARSE_HAS_LAMBDA void cut_long_rows(const SpaceOf<Device>& space, const Pattern& a,
                                      std::int64_t longest_row, Schedule<Device>& schedule) {
  schedule.whole.tasks = schedule.slices;
  schedule.whole.positions = schedule.size;
  if (longest_row <= longest_short_row) return;
  const auto starts =
      uninitialised<Array<int, Device>>("KokkosSparse::schedule::segment_starts", space, schedule.size + 1LL);
  const int* rows = data_or_null(schedule.rows);
  Kokkos::parallel_for(
      "KokkosSparse::schedule::count_segments", range(space, schedule.size), KOKKOS_LAMBDA(std::int64_t p) {
        const std::int64_t length = a.length(mapped(rows, p));
        starts(p) = length > longest_short_row ? static_cast<int>(divide_up(length, segment_length)) : 0;
      });
  schedule.whole.segments = counts_to_starts(space, starts);
  schedule.segment_starts = starts;
  if (schedule.stages.empty()) return;
  const auto host_starts = to_host(space, starts);
  for (Stage& stage : schedule.stages) {
    stage.first_segment = host_starts[stage.first_position];
    stage.segments = host_starts[stage.first_position + stage.positions] - stage.first_segment;
  }
}

}  // namespace ksparse::detail
