#pragma once

// A schedule as the order that a user reads.

#include <ksparse/formats/schedule.hpp>
#include <ksparse/gauss_seidel/options.hpp>

namespace ksparse::detail {

template <class Device>
SweepOrder describe_order(const SpaceOf<Device>& space, const Schedule<Device>& schedule) {
  const std::vector<int> rows = to_host(space, schedule.rows);
  const std::vector<int> task_starts = to_host(space, schedule.task_starts);
  const std::vector<Span> spans = to_host(space, schedule.spans);
  const int node_size = schedule.node_size;
  SweepOrder order{{}, {0}, {0}};
  const auto end = [&](std::vector<int>& starts) { starts.push_back(static_cast<int>(order.rows.size())); };
  for (std::size_t k = 0; k < schedule.colours.size(); ++k) {
    for (int task = 0; task < schedule.colours[k].tasks; ++task) {
      const Span slices = schedule.colours[k].slices_of(task, task_starts.data());
      const std::int64_t last = std::int64_t{slices.first} + slices.count;
      if (schedule.keeps_rows()) {
        for (int row = slices.first * lane_count * node_size;
             row < lesser<std::int64_t>(last * lane_count * node_size, schedule.size); ++row)
          order.rows.push_back(row);
        end(order.cluster_starts);
        continue;
      }
      for (int lane = 0; lane < spans[slices.first].count; ++lane) {
        for (int s = slices.first; s < last && lane < spans[s].count; ++s) {
          const auto first = rows.begin() + std::ptrdiff_t{spans[s].first + lane} * node_size;
          order.rows.insert(order.rows.end(), first, first + node_size);
        }
        end(order.cluster_starts);
      }
    }
    if (schedule.ends_colour(k)) end(order.colour_starts);
  }
  return order;
}

}  // namespace ksparse::detail
