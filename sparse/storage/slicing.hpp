#pragma once

// How a matrix's rows are dealt into slices, and the slices into stages.
//
// Each row has a position. A slice is up to 32 consecutive positions, one for each lane. A task is a run of
// slices that one set of lanes takes in order, and a stage is a run of tasks that may go at once.

#include <ksparse/storage/pattern.hpp>
#include <ksparse/support/lanes.hpp>
#include <ksparse/support/sort.hpp>
#include <ksparse/support/transfer.hpp>

namespace ksparse::detail {

/// A row with more entries than this is long. It leaves its slice, and is cut into segments.
inline constexpr int longest_short_row = 255;
inline constexpr int segment_length = 1024;

struct Span {
  int first;  // position
  int lanes;
};

enum class Travel { forward, backward };

struct Stage {
  static constexpr int tiled = -1;

  int first_slice = 0;
  int tasks = 0;
  int depth = 1;       // slices in each task; 0 if `task_starts` has them; or `tiled`, if the tasks are tiles
  int first_task = 0;  // in `task_starts` or `tile_starts`
  int first_position = 0;
  int positions = 0;
  int first_segment = 0;
  int segments = 0;
  int colour = 0;
};

template <class Device>
struct Slicing {
  int positions = 0;
  int slices = 0;
  Array<int, Device> rows;            // of each position; empty if the two are the same
  Array<Span, Device> spans;          // of each slice; dropped after set-up
  Array<int, Device> row_order;       // the slices in the order of their rows; empty if they are in it
  Array<int, Device> task_starts;     // each task's first slice; empty if every stage has a depth
  Array<int, Device> segment_starts;  // each position's first segment; empty if no row is long
  std::vector<Stage> stages;
  std::vector<Stage> tile_stages;  // a tile is a run of these, which one CPU thread takes in turn
  std::vector<int> tile_starts;
  Stage whole;  // all slices at once, for work that has no order

  std::size_t bytes() const { return bytes_of(rows, spans, row_order, task_starts, segment_starts); }
};

/// Completes a slicing whose rows, spans and stages are set: cuts the long rows, and makes the whole stage.
template <class Device>
void cut_long_rows(const SpaceOf<Device>& space, const Pattern& a, std::int64_t longest_row,
                   Slicing<Device>& slicing) {
  slicing.whole.tasks = slicing.slices;
  slicing.whole.positions = slicing.positions;
  if (longest_row <= longest_short_row) return;
  const auto starts =
      uninitialised<Array<int, Device>>("KokkosSparse::sliced::segment_starts", slicing.positions + 1LL);
  const int* rows = data_or_null(slicing.rows);
  Kokkos::parallel_for(
      "KokkosSparse::sliced::count_segments", range(space, slicing.positions), KOKKOS_LAMBDA(std::int64_t p) {
        const std::int64_t length = a.length(mapped(rows, p));
        starts(p) = length > longest_short_row ? static_cast<int>(divide_up(length, segment_length)) : 0;
      });
  slicing.whole.segments = counts_to_starts(space, starts);
  slicing.segment_starts = starts;
  if (slicing.stages.empty()) return;
  const auto host_starts = to_host(space, starts);
  for (Stage& stage : slicing.stages) {
    stage.first_segment = host_starts[stage.first_position];
    stage.segments = host_starts[stage.first_position + stage.positions] - stage.first_segment;
  }
}

/// Slices without an order, of rows regrouped by unknown: position = (row mod size) * nodes + row / size.
template <class Device>
Slicing<Device> slice_by_node(const SpaceOf<Device>& space, const Pattern& a, std::int64_t longest_row,
                              int size) {
  const int nodes = a.rows / size;
  Slicing<Device> slicing;
  slicing.positions = a.rows;
  slicing.slices = static_cast<int>(divide_up(nodes, lane_count)) * size;
  const auto spans = uninitialised<Array<Span, Device>>("KokkosSparse::sliced::spans", slicing.slices);
  const auto rows = uninitialised<Array<int, Device>>("KokkosSparse::sliced::rows", size > 1 ? a.rows : 0);
  Kokkos::parallel_for(
      "KokkosSparse::sliced::cut_slices", range(space, greater<std::int64_t>(slicing.slices, rows.size())),
      KOKKOS_LAMBDA(std::int64_t index) {
        const auto k = static_cast<int>(index);
        if (k < static_cast<int>(rows.size())) rows(k) = k % nodes * size + k / nodes;
        if (k >= static_cast<int>(spans.size())) return;
        const int node = k / size * lane_count;
        spans(k) = {k % size * nodes + node, lesser(+lane_count, nodes - node)};
      });
  slicing.spans = spans;
  slicing.rows = rows;
  cut_long_rows(space, a, longest_row, slicing);
  return slicing;
}

}  // namespace ksparse::detail
