#pragma once

// The colouring under which a sweep equals the one in natural order: each vertex comes one colour after the
// latest of its lower neighbours. The recurrence is sequential, so it runs on the host.

#include <ksparse/ordering/colouring.hpp>

namespace ksparse::detail {

inline std::vector<int> find_levels(const Pattern& edges) {
  std::vector<int> levels(edges.rows);
  for (int vertex = 0; vertex < edges.rows; ++vertex) {
    int level = levels[vertex];
    each_neighbour(edges, vertex,
                   [&](int other) { level = greater(level, other < vertex ? levels[other] + 1 : 0); });
    levels[vertex] = level;
    each_neighbour(edges, vertex, [&](int other) {
      if (other > vertex) levels[other] = greater(levels[other], level + 1);
    });
  }
  return levels;
}

template <class Device>
Colouring<Device> colour_by_levels(const SpaceOf<Device>& space, Pattern edges) {
  std::vector<char> copies[2];
  const auto bring = [&](Indices& indices, std::int64_t count, std::vector<char>& copy) {
    copy = to_host<Device>(space, static_cast<const char*>(indices.data), count * (indices.wide ? 8 : 4));
    indices.data = copy.data();
  };
  if (is_gpu<Device> && edges.rows > 0) {
    bring(edges.row_offsets, edges.rows + 1LL, copies[0]);
    bring(edges.columns, edges.entries, copies[1]);
  }
  space.fence();
  const std::vector<int> levels = find_levels(edges);
  return {to_device<Device>("KokkosSparse::colouring::colours", space, levels),
          levels.empty() ? 0 : *std::max_element(levels.begin(), levels.end()) + 1};
}

}  // namespace ksparse::detail
