#pragma once

// From coloured clusters to slices. A task is 32 clusters of one colour, one for each lane, and its d-th
// slice has the d-th row of each. A point is a cluster of one row.
//
// If all clusters have one size, positions run [colour][d][cluster], which keeps a grid's neighbours at fixed
// distances. Otherwise they run [colour][task][d][lane], with a task's larger clusters in its first lanes.

#include <ksparse/ordering/colouring.hpp>

namespace ksparse::detail {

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
KSPARSE_HAS_LAMBDA void place_rows(const SpaceOf<Device>& space, const Tasks& tasks, int depth,
                                   const Array<int, Device>& first_slices,
                                   const Array<int, Device>& first_positions,
                                   const Schedule<Device>& schedule) {
  const auto rows = schedule.rows;
  const auto spans = schedule.spans;
  const auto positions = schedule.positions;
  Kokkos::parallel_for(
      "KokkosSparse::schedule::place_rows", range(space, first_slices.size() - 1),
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
KSPARSE_HAS_LAMBDA Array<int, Device> order_by_row(const SpaceOf<Device>& space,
                                                   const Schedule<Device>& schedule, int matrix_rows) {
  constexpr int bin = 512;
  const auto bins = uninitialised<Array<int, Device>>("KokkosSparse::schedule::bins", space, schedule.slices);
  const auto rows = schedule.rows;
  const auto spans = schedule.spans;
  Kokkos::parallel_for(
      "KokkosSparse::schedule::bin_slices", range(space, schedule.slices),
      KOKKOS_LAMBDA(std::int64_t s) { bins(s) = rows(spans(s).first) / bin; });
  return group_by<int>(space, bins, matrix_rows / bin + 1).members;
}

/// The stages of the colours in use.
template <class Device>
KSPARSE_HAS_LAMBDA std::vector<Stage> list_stages(const SpaceOf<Device>& space,
                                                  const std::vector<int>& first_tasks, int depth,
                                                  const Array<int, Device>& first_slices,
                                                  const Array<int, Device>& first_positions) {
  const auto marks = to_device<Device>("KokkosSparse::schedule::first_tasks", space, first_tasks);
  const auto found =
      uninitialised<Array<Span, Device>>("KokkosSparse::schedule::stage_starts", space, first_tasks.size());
  Kokkos::parallel_for(
      "KokkosSparse::schedule::find_stages", range(space, marks.size()),
      KOKKOS_LAMBDA(std::int64_t c) { found(c) = {first_positions(marks(c)), first_slices(marks(c))}; });
  const auto starts = to_host(space, found);
  std::vector<Stage> stages;
  for (std::size_t c = 0; c + 1 < first_tasks.size(); ++c) {
    const auto [position, slice] = starts[c];
    const int tasks = first_tasks[c + 1] - first_tasks[c];
    if (tasks > 0)
      stages.push_back({slice, tasks, depth, depth, first_tasks[c], position, starts[c + 1].first - position,
                        static_cast<int>(c)});
  }
  return stages;
}

template <class Device>
KSPARSE_HAS_LAMBDA Schedule<Device> lay_out(const SpaceOf<Device>& space, const Pattern& a,
                                            std::int64_t longest_row, const Grouping& clusters,
                                            const int* nodes, const Colouring<Device>& colouring) {
  const int matrix_rows = a.rows;
  const auto by_colour = group_by<int>(space, colouring.colours, colouring.count);
  const std::vector<int> colour_starts = to_host(space, by_colour.starts);
  std::vector<int> first_tasks{0};
  for (int c = 0; c < colouring.count; ++c) {
    first_tasks.push_back(first_tasks[c] + divide_up(colour_starts[c + 1] - colour_starts[c], lane_count));
  }
  const auto first_tasks_there = to_device<Device>("KokkosSparse::schedule::first_tasks", space, first_tasks);
  const Tasks tasks{
      clusters,       nodes, by_colour.members.data(), by_colour.starts.data(), first_tasks_there.data(),
      colouring.count};

  const int task_count = first_tasks.back();
  const auto first_slices =
      uninitialised<Array<int, Device>>("KokkosSparse::schedule::task_starts", space, task_count + 1);
  const auto first_positions =
      uninitialised<Array<int, Device>>("KokkosSparse::schedule::sizes", space, task_count + 1);
  const auto deepest = make_tally<Device>(space, {0});
  Kokkos::parallel_for(
      "KokkosSparse::schedule::measure_tasks", range(space, task_count), KOKKOS_LAMBDA(std::int64_t t) {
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

  Schedule<Device> schedule;
  schedule.slices = counts_to_starts(space, first_slices);
  schedule.size = counts_to_starts(space, first_positions);
  const auto largest = static_cast<std::int64_t>(to_host(space, deepest)[0]);
  const int depth = largest * clusters.groups == schedule.size ? static_cast<int>(largest) : 0;
  if (depth == 0) schedule.task_starts = first_slices;
  schedule.rows = uninitialised<Array<int, Device>>("KokkosSparse::schedule::rows", space, schedule.size);
  schedule.spans =
      uninitialised<Array<Span, Device>>("KokkosSparse::schedule::spans", space, schedule.slices);
  schedule.positions =
      schedule.size < matrix_rows
          ? filled<int, Device>("KokkosSparse::schedule::positions", space, matrix_rows, -1)
          : uninitialised<Array<int, Device>>("KokkosSparse::schedule::positions", space, matrix_rows);
  place_rows(space, tasks, depth, first_slices, first_positions, schedule);
  schedule.row_order = order_by_row(space, schedule, matrix_rows);
  schedule.stages = list_stages(space, first_tasks, depth, first_slices, first_positions);
  cut_long_rows(space, a, longest_row, schedule);
  return schedule;
}

/// Joins runs of stages that are too small to be worth a launch into one task. Segments need their own
/// launch. Where rows have more entries than a slice has lanes, fewer slices count as small.
template <class Device>
void join_small_stages(Schedule<Device>& schedule, double entries_per_vertex) {
  const double few_slices =
      Constants<Device>::slices_in_small_stage * lesser(1.0, lane_count / entries_per_vertex);
  const std::vector<Stage>& colours = schedule.colours;
  std::vector<Stage> stages;
  bool open = false;
  for (std::size_t c = 0; c < colours.size(); ++c) {
    const Stage& colour = colours[c];
    const int end = c + 1 < colours.size() ? colours[c + 1].first_slice : schedule.slices;
    const bool small = colour.segments == 0 && (colour.tasks == 1 || end - colour.first_slice <= few_slices);
    if (small && open) {
      stages.back().positions += colour.positions;
    } else {
      stages.push_back(colour);
    }
    if (small) {
      stages.back().tasks = 1;
      stages.back().stride = stages.back().depth = end - stages.back().first_slice;
    }
    open = small;
  }
  schedule.stages = std::move(stages);
}

}  // namespace ksparse::detail
