#pragma once

// From coloured clusters to slices. A task is 32 clusters of one colour, one for each lane, and its d-th
// slice has the d-th row of each. A point is a cluster of one row.
//
// If all clusters have one size, positions run [colour][d][cluster], which keeps a grid's neighbours at fixed
// distances. Otherwise they run [colour][task][d][lane], with a task's larger clusters in its first lanes.

#include <ksparse/ordering/colouring.hpp>
#include <ksparse/ordering/runs.hpp>

namespace ksparse::detail {

template <class Device>
struct Layout {
  Slicing<Device> slicing;
  Array<int, Device> positions;  // of each row, or -1; empty if the rows keep their places
  std::vector<Stage> colours;    // the stages before any were joined; several may have one colour
  Runs runs;                     // if the rows keep their places

  /// These walk the caller's vectors in order, unless only some of the rows are swept.
  template <class Scalar>
  Transfer<Scalar> to_sweep_order(const Vectors<const Scalar>& from, const Vectors<Scalar>& to) const {
    if (has_all_rows()) return {from, nullptr, to, data_or_null(positions), slicing.positions};
    return {from, slicing.rows.data(), to, nullptr, slicing.positions};
  }
  template <class Scalar>
  Transfer<Scalar> to_given_order(const Vectors<const Scalar>& from, const Vectors<Scalar>& to) const {
    if (has_all_rows()) return {from, data_or_null(positions), to, nullptr, slicing.positions};
    return {from, nullptr, to, slicing.rows.data(), slicing.positions};
  }
  bool ends_colour(std::size_t k) const {
    return k + 1 == colours.size() || colours[k + 1].colour != colours[k].colour;
  }
  bool has_all_rows() const { return positions.size() == slicing.rows.size(); }
  bool keeps_rows() const { return runs.length > 0; }
};

template <class Device>
Layout<Device> lay_out_runs(int rows, const Runs& runs, const std::vector<Stage>& stages) {
  Layout<Device> layout;
  layout.runs = runs;
  Slicing<Device>& slicing = layout.slicing;
  slicing.positions = slicing.whole.positions = rows;
  slicing.slices = slicing.whole.tasks = static_cast<int>(divide_up(rows, lane_count));
  slicing.stages = layout.colours = stages;
  return layout;
}

/// The clusters of each task.
struct Tasks {
  Grouping clusters;
  const int* nodes;          // the matrix's node for each member of a cluster; null for the identity
  const int* by_colour;      // the clusters
  const int* colour_starts;  // in `by_colour`
  const int* first_tasks;    // of each colour
  int colours;

  struct Task {
    int colour;
    int first;  // in `by_colour`
    int lanes;
  };

  KOKKOS_FUNCTION Task operator[](std::int64_t task) const {
    const auto colour = static_cast<int>(
        partition_point(colours, [&](std::int64_t c) { return first_tasks[c + 1] <= task; }));
    const auto first = static_cast<int>(colour_starts[colour] + (task - first_tasks[colour]) * lane_count);
    return {colour, first, lesser(+lane_count, colour_starts[colour + 1] - first)};
  }
  KOKKOS_FORCEINLINE_FUNCTION int size(int cluster) const {
    return clusters.size(cluster) * clusters.node_size;
  }
};

/// Gives each row its position, and each slice its span. `depth` is that of all tasks, or 0.
template <class Device>
void place_rows(const SpaceOf<Device>& space, const Tasks& tasks, int depth,
                const Array<int, Device>& first_slices, const Array<int, Device>& first_positions,
                const Layout<Device>& layout) {
  const auto rows = layout.slicing.rows;
  const auto spans = layout.slicing.spans;
  const auto positions = layout.positions;
  Kokkos::parallel_for(
      "KokkosSparse::layout::place_rows", range(space, first_slices.size() - 1),
      KOKKOS_LAMBDA(std::int64_t t) {
        const auto [colour, first, count] = tasks[t];
        int clusters[lane_count];
        for (int lane = 0; lane < count; ++lane) {
          const int cluster = tasks.by_colour[first + lane];
          int at = lane;
          for (; depth == 0 && at > 0 && tasks.size(clusters[at - 1]) < tasks.size(cluster); --at) {
            clusters[at] = clusters[at - 1];
          }
          clusters[at] = cluster;
        }
        const int before = tasks.colour_starts[colour];
        const int node_size = tasks.clusters.node_size;
        int position = depth > 0 ? before * depth + first - before : first_positions(t);
        for (int d = 0, lanes = count; d < first_slices(t + 1) - first_slices(t); ++d) {
          while (tasks.size(clusters[lanes - 1]) <= d) --lanes;
          spans(first_slices(t) + d) = {position, lanes};
          for (int lane = 0; lane < lanes; ++lane) {
            const int node = mapped(tasks.nodes, tasks.clusters.member(clusters[lane], d / node_size));
            rows(position + lane) = node * node_size + d % node_size;
            positions(node * node_size + d % node_size) = position + lane;
          }
          position += depth > 0 ? tasks.colour_starts[colour + 1] - before : lanes;
        }
      });
}

/// The slices by their first rows, roughly. Set-up takes them in this order, and so reads the CSR arrays
/// once.
template <class Device>
Array<int, Device> order_by_row(const SpaceOf<Device>& space, const Slicing<Device>& slicing,
                                int matrix_rows) {
  constexpr int bin = 512;
  const auto bins = uninitialised<Array<int, Device>>("KokkosSparse::layout::bins", slicing.slices);
  const auto rows = slicing.rows;
  const auto spans = slicing.spans;
  Kokkos::parallel_for(
      "KokkosSparse::layout::bin_slices", range(space, slicing.slices),
      KOKKOS_LAMBDA(std::int64_t s) { bins(s) = rows(spans(s).first) / bin; });
  return group_by<int>(space, bins, matrix_rows / bin + 1).members;
}

/// The stages of the colours in use.
template <class Device>
std::vector<Stage> list_stages(const SpaceOf<Device>& space, const std::vector<int>& first_tasks, int depth,
                               const Array<int, Device>& first_slices,
                               const Array<int, Device>& first_positions) {
  const auto marks = to_device<Device>("KokkosSparse::layout::first_tasks", space, first_tasks);
  const auto found =
      uninitialised<Array<Span, Device>>("KokkosSparse::layout::stage_starts", first_tasks.size());
  Kokkos::parallel_for(
      "KokkosSparse::layout::find_stages", range(space, marks.size()),
      KOKKOS_LAMBDA(std::int64_t c) { found(c) = {first_positions(marks(c)), first_slices(marks(c))}; });
  const auto starts = to_host(space, found);
  std::vector<Stage> stages;
  for (std::size_t c = 0; c + 1 < first_tasks.size(); ++c) {
    const auto [position, slice] = starts[c];
    const int tasks = first_tasks[c + 1] - first_tasks[c];
    if (tasks > 0)
      stages.push_back({slice, tasks, depth, first_tasks[c], position, starts[c + 1].first - position, 0, 0,
                        static_cast<int>(c)});
  }
  return stages;
}

template <class Device>
Layout<Device> lay_out(const SpaceOf<Device>& space, int matrix_rows, const Grouping& clusters,
                       const int* nodes, const Colouring<Device>& colouring) {
  const auto by_colour = group_by<int>(space, colouring.colours, colouring.count);
  const std::vector<int> colour_starts = to_host(space, by_colour.starts);
  std::vector<int> first_tasks{0};
  for (int c = 0; c < colouring.count; ++c) {
    first_tasks.push_back(first_tasks[c] + divide_up(colour_starts[c + 1] - colour_starts[c], lane_count));
  }
  const auto first_tasks_there = to_device<Device>("KokkosSparse::layout::first_tasks", space, first_tasks);
  const Tasks tasks{
      clusters,       nodes, by_colour.members.data(), by_colour.starts.data(), first_tasks_there.data(),
      colouring.count};

  const int task_count = first_tasks.back();
  const auto first_slices =
      uninitialised<Array<int, Device>>("KokkosSparse::layout::task_starts", task_count + 1);
  const auto first_positions =
      uninitialised<Array<int, Device>>("KokkosSparse::layout::sizes", task_count + 1);
  const auto deepest = make_tally<Device>(space, {0});
  Kokkos::parallel_for(
      "KokkosSparse::layout::measure_tasks", range(space, task_count), KOKKOS_LAMBDA(std::int64_t t) {
        const auto task = tasks[t];
        int slices = 0;
        int rows = 0;
        for (int lane = 0; lane < task.lanes; ++lane) {
          const int size = tasks.size(tasks.by_colour[task.first + lane]);
          slices = greater(slices, size);
          rows += size;
        }
        first_slices(t) = slices;
        first_positions(t) = rows;
        keep_greatest(deepest(0), slices);
      });

  Layout<Device> layout;
  Slicing<Device>& slicing = layout.slicing;
  slicing.slices = counts_to_starts(space, first_slices);
  slicing.positions = counts_to_starts(space, first_positions);
  const auto largest = static_cast<std::int64_t>(to_host(space, deepest)[0]);
  const int depth = largest * clusters.groups == slicing.positions ? static_cast<int>(largest) : 0;
  if (depth == 0) slicing.task_starts = first_slices;
  slicing.rows = uninitialised<Array<int, Device>>("KokkosSparse::layout::rows", slicing.positions);
  slicing.spans = uninitialised<Array<Span, Device>>("KokkosSparse::layout::spans", slicing.slices);
  layout.positions = slicing.positions < matrix_rows
                         ? filled<int, Device>("KokkosSparse::layout::positions", space, matrix_rows, -1)
                         : uninitialised<Array<int, Device>>("KokkosSparse::layout::positions", matrix_rows);
  place_rows(space, tasks, depth, first_slices, first_positions, layout);
  slicing.row_order = order_by_row(space, slicing, matrix_rows);
  slicing.stages = list_stages(space, first_tasks, depth, first_slices, first_positions);
  return layout;
}

/// Joins runs of stages that are too small to be worth a launch into one task. Long rows need their own
/// launch.
template <class Device>
void merge_small_stages(Layout<Device>& layout) {
  constexpr int few_slices = is_gpu<Device> ? 1 : 12;
  const std::vector<Stage>& colours = layout.colours = std::move(layout.slicing.stages);
  std::vector<Stage> stages;
  bool open = false;
  for (std::size_t c = 0; c < colours.size(); ++c) {
    const Stage& colour = colours[c];
    const int end = c + 1 < colours.size() ? colours[c + 1].first_slice : layout.slicing.slices;
    const bool small = colour.segments == 0 && (colour.tasks == 1 || end - colour.first_slice <= few_slices);
    if (small && open) {
      stages.back().positions += colour.positions;
    } else {
      stages.push_back(colour);
    }
    if (small) {
      stages.back().tasks = 1;
      stages.back().depth = end - stages.back().first_slice;
    }
    open = small;
  }
  layout.slicing.stages = std::move(stages);
}

}  // namespace ksparse::detail
