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

/// Each task's first slice and first position, for clusters that may differ in size.
template <class Device>
struct TaskSizes {
  Array<int, Device> first_slices;
  Array<int, Device> first_positions;
  int slices;
  int rows;
  int depth;  // the rows in each cluster, or 0 if that varies
};

template <class Device>
KSPARSE_HAS_LAMBDA TaskSizes<Device> measure_tasks(const SpaceOf<Device>& space, const Tasks& tasks,
                                                   int count) {
  const auto first_slices =
      uninitialised<Array<int, Device>>("KokkosSparse::schedule::task_starts", space, count + 1);
  const auto first_positions =
      uninitialised<Array<int, Device>>("KokkosSparse::schedule::sizes", space, count + 1);
  const auto deepest = make_tally<Device>(space, {0});
  Kokkos::parallel_for(
      "KokkosSparse::schedule::measure_tasks", range(space, count), KOKKOS_LAMBDA(std::int64_t t) {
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
  const int slices = counts_to_starts(space, first_slices);
  const int rows = counts_to_starts(space, first_positions);
  const auto largest = static_cast<std::int64_t>(to_host(space, deepest)[0]);
  return {first_slices, first_positions, slices, rows,
          largest * tasks.clusters.groups == rows ? static_cast<int>(largest) : 0};
}

/// Gives each row its position, and each slice its span.
struct PlaceRows {
  Tasks tasks;
  int depth;                   // of all tasks, or 0
  const int* first_slices;     // of each task, if that is 0
  const int* first_positions;  // likewise
  int threads;                 // that share a task, if it is not
  int* rows;
  int* positions;
  Span* spans;

  KOKKOS_FORCEINLINE_FUNCTION void place(int cluster, int d, int position) const {
    const int size = tasks.clusters.node_size;
    const int member = size > 1 ? d / size : d;
    const int row = mapped(tasks.nodes, tasks.clusters.member(cluster, member)) * size + d - member * size;
    rows[position] = row;
    positions[row] = position;
  }

  KOKKOS_FORCEINLINE_FUNCTION void place_equal_clusters(std::int64_t t, int thread) const {
    const auto [colour, first, count] = tasks[t];
    const int before = tasks.colour_starts[colour];
    for (int d = 0; d < depth; ++d) {
      const int position = before * depth + d * (tasks.colour_starts[colour + 1] - before) + first - before;
      if (thread == 0) spans[t * depth + d] = {position, count};
      for (int lane = thread; lane < count; lane += threads)
        place(tasks.by_colour[first + lane], d, position + lane);
    }
  }

  KOKKOS_FUNCTION void operator()(std::int64_t t) const {
    if (depth > 0) return place_equal_clusters(t / threads, static_cast<int>(t % threads));
    const auto [colour, first, count] = tasks[t];
    int clusters[lane_count];
    for (int lane = 0; lane < count; ++lane) {
      const int cluster = tasks.by_colour[first + lane];
      int at = lane;
      for (; at > 0 && tasks.size(clusters[at - 1]) < tasks.size(cluster); --at)
        clusters[at] = clusters[at - 1];
      clusters[at] = cluster;
    }
    int position = first_positions[t];
    for (int d = 0, lanes = count; d < first_slices[t + 1] - first_slices[t]; ++d, position += lanes) {
      while (tasks.size(clusters[lanes - 1]) <= d) --lanes;
      spans[first_slices[t] + d] = {position, lanes};
      for (int lane = 0; lane < lanes; ++lane) place(clusters[lane], d, position + lane);
    }
  }
};

/// The slices by their first rows, roughly. SELL's set-up takes them in this order, and so reads the CSR
/// arrays once.
template <class Device>
KSPARSE_HAS_LAMBDA Array<int, Device> order_by_row(const SpaceOf<Device>& space,
                                                   const Schedule<Device>& schedule, int matrix_rows) {
  constexpr int bin = 512;
  const Temporary<int, SpaceOf<Device>> room(space, schedule.slices);
  const Array<int, Device> bins(room.data(), schedule.slices);
  const auto rows = schedule.rows;
  const auto spans = schedule.spans;
  Kokkos::parallel_for(
      "KokkosSparse::schedule::bin_slices", range(space, schedule.slices),
      KOKKOS_LAMBDA(std::int64_t s) { bins(s) = rows(spans(s).first) / bin; });
  auto order = uninitialised<Array<int, Device>>("KokkosSparse::schedule::row_order", space, schedule.slices);
  sort_by_keys<int>(space, bins, matrix_rows / bin, nullptr, order.data());
  return order;
}

/// The first position and the first slice of each colour, and then their totals.
template <class Device>
KSPARSE_HAS_LAMBDA std::vector<Span> find_stage_starts(const SpaceOf<Device>& space, const Tasks& tasks,
                                                       const TaskSizes<Device>& sizes) {
  const auto found =
      uninitialised<Array<Span, Device>>("KokkosSparse::schedule::stage_starts", space, tasks.colours + 1);
  const int* marks = tasks.first_tasks;
  Kokkos::parallel_for(
      "KokkosSparse::schedule::find_stages", range(space, found.size()), KOKKOS_LAMBDA(std::int64_t c) {
        found(c) = {sizes.first_positions(marks[c]), sizes.first_slices(marks[c])};
      });
  return to_host(space, found);
}

/// `order` is that of the clusters within a colour, or null for a rising one.
template <class Device>
Schedule<Device> lay_out(const SpaceOf<Device>& space, const Pattern& a, std::int64_t longest_row,
                         const Grouping& clusters, const int* nodes, const Colouring<Device>& colouring,
                         const int* order) {
  const auto by_colour = group_by<int>(space, colouring.colours, colouring.count, order);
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
  const int node_size = clusters.node_size;
  const TaskSizes<Device> sizes =
      clusters.starts != nullptr
          ? measure_tasks<Device>(space, tasks, task_count)
          : TaskSizes<Device>{{}, {}, task_count * node_size, clusters.groups * node_size, node_size};
  const int depth = sizes.depth;

  Schedule<Device> schedule;
  schedule.slices = sizes.slices;
  schedule.size = sizes.rows;
  if (depth == 0) schedule.task_starts = sizes.first_slices;
  // A point's position is its rank by colour, so the rows can overwrite the ranks.
  schedule.rows =
      depth == 1 ? by_colour.members
                 : uninitialised<Array<int, Device>>("KokkosSparse::schedule::rows", space, schedule.size);
  schedule.spans =
      uninitialised<Array<Span, Device>>("KokkosSparse::schedule::spans", space, schedule.slices);
  schedule.positions =
      schedule.size < a.rows
          ? filled<int, Device>("KokkosSparse::schedule::positions", space, a.rows, -1)
          : uninitialised<Array<int, Device>>("KokkosSparse::schedule::positions", space, a.rows);
  const int threads = depth > 0 ? Constants<Device>::threads_per_slice : 1;
  Kokkos::parallel_for(
      "KokkosSparse::schedule::place_rows", range(space, std::int64_t{task_count} * threads),
      PlaceRows{tasks, depth, sizes.first_slices.data(), sizes.first_positions.data(), threads,
                schedule.rows.data(), schedule.positions.data(), schedule.spans.data()});

  std::vector<Span> starts = depth == 0 ? find_stage_starts(space, tasks, sizes) : std::vector<Span>();
  for (int c = 0; depth > 0 && c <= colouring.count; ++c)
    starts.push_back({colour_starts[c] * depth, first_tasks[c] * depth});
  for (int c = 0; c < colouring.count; ++c) {
    const auto [position, slice] = starts[c];
    if (const int count = first_tasks[c + 1] - first_tasks[c]; count > 0)
      schedule.stages.push_back(
          {slice, count, depth, depth, first_tasks[c], position, starts[c + 1].first - position, c});
  }
  cut_long_rows(space, a, longest_row, schedule);
  space.fence();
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
