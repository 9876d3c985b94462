#pragma once

// The caller's own colouring, checked against the graph.

#include <ksparse/ordering/colouring.hpp>

namespace ksparse::detail {

/// `given` has a colour for each node of the matrix; the graph's vertices are the nodes that `nodes` lists.
template <class Device>
KSPARSE_HAS_LAMBDA Colouring<Device> take_colouring(const char* function, const SpaceOf<Device>& space,
                                                    const Pattern& edges, const std::vector<int>& given,
                                                    const std::vector<int>* nodes) {
  const auto node = [&](Count vertex) {
    return nodes != nullptr ? (*nodes)[vertex] : static_cast<int>(vertex);
  };
  std::vector<int> own(edges.rows);
  for (int vertex = 0; vertex < edges.rows; ++vertex) own[vertex] = given[node(vertex)];
  // Only the colours' order matters, so any numbers serve.
  std::vector<int> used = own;
  std::sort(used.begin(), used.end());
  used.erase(std::unique(used.begin(), used.end()), used.end());
  for (int& colour : own)
    colour = static_cast<int>(std::lower_bound(used.begin(), used.end(), colour) - used.begin());

  const auto colours = to_device<Device>("KokkosSparse::colouring::colours", space, own);
  const auto clash = make_tally<Device>(space, {none_found});
  Kokkos::parallel_for(
      "KokkosSparse::colouring::check", range(space, divide_up(edges.entries, entry_run<Device>)),
      KOKKOS_LAMBDA(std::int64_t run) {
        each_entry(edges, run, entry_run<Device>, [&](std::int64_t k, int row) {
          const int other = edges.column(k);
          if (other < edges.rows && other != row && colours(other) == colours(row)) {
            keep_least(clash(0), Count(row) << 32 | other);
          }
        });
      });
  if (const Count pair = to_host(space, clash)[0]; pair != none_found) {
    refuse(function, "options.colours", "different colours for coupled rows",
           "colour " + std::to_string(given[node(pair >> 32)]) + " for both " +
               std::to_string(node(pair >> 32)) + " and " + std::to_string(node(pair & 0xffffffffU)));
  }
  return {colours, static_cast<int>(used.size())};
}

}  // namespace ksparse::detail
