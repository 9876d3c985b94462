#pragma once

// A layout as the order that a user reads.

#include <ksparse/gauss_seidel/options.hpp>
#include <ksparse/ordering/layout.hpp>
#include <ksparse/storage/sliced_pattern.hpp>

namespace ksparse::detail {

template <class Device>
SweepOrder describe_runs(const Layout<Device>& layout) {
  SweepOrder order{{}, {0}, {0}};
  const std::int64_t rows = layout.slicing.positions;
  const std::int64_t length = std::int64_t{layout.runs.length} * lane_count;
  for (const Stage& colour : layout.colours) {
    for (int task = 0; task < colour.tasks; ++task) {
      const std::int64_t first = std::int64_t{layout.runs.first_slice(colour, task)} * lane_count;
      for (auto row = first; row < lesser(first + length, rows); ++row)
        order.rows.push_back(static_cast<int>(row));
      order.cluster_starts.push_back(static_cast<int>(order.rows.size()));
    }
    order.colour_starts.push_back(static_cast<int>(order.rows.size()));
  }
  return order;
}

template <class Device>
SweepOrder describe_order(const Layout<Device>& layout, const Array<Slice, Device>& slice_table) {
  if (layout.keeps_rows()) return describe_runs(layout);
  const SpaceOf<Device> space;
  const std::vector<int> rows = to_host(space, layout.slicing.rows);
  const std::vector<int> task_starts = to_host(space, layout.slicing.task_starts);
  const std::vector<Slice> slices = to_host(space, slice_table);
  SweepOrder order{{}, {0}, {0}};
  for (std::size_t k = 0; k < layout.colours.size(); ++k) {
    const Stage& colour = layout.colours[k];
    const auto first_slice = [&](int task) {
      return colour.depth > 0 ? colour.first_slice + task * colour.depth
                              : task_starts[colour.first_task + task];
    };
    for (int task = 0; task < colour.tasks; ++task) {
      for (int lane = 0; lane < slices[first_slice(task)].lanes; ++lane) {
        for (int s = first_slice(task); s < first_slice(task + 1) && lane < slices[s].lanes; ++s) {
          order.rows.push_back(rows[slices[s].first + lane]);
        }
        order.cluster_starts.push_back(static_cast<int>(order.rows.size()));
      }
    }
    if (layout.ends_colour(k)) order.colour_starts.push_back(static_cast<int>(order.rows.size()));
  }
  return order;
}

}  // namespace ksparse::detail
