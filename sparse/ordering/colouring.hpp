#pragma once

// What all ways of colouring a graph share.

#include <ksparse/ordering/graph.hpp>

namespace ksparse::detail {

inline constexpr int no_colour = -1;

template <class Device>
struct Colouring {
  Array<int, Device> colours;  // of each vertex
  int count = 0;               // some may be unused
};

/// The vertices with more than longest_short_row edges, in rising order.
template <class Device>
KSPARSE_HAS_LAMBDA Array<int, Device> find_long_rows(const SpaceOf<Device>& space, const Pattern& edges) {
  const auto starts =
      uninitialised<Array<int, Device>>("KokkosSparse::colouring::starts", space, edges.rows + 1LL);
  Kokkos::parallel_for(
      "KokkosSparse::colouring::long_rows[count]", range(space, edges.rows),
      KOKKOS_LAMBDA(std::int64_t row) { starts(row) = edges.length(row) > longest_short_row ? 1 : 0; });
  const auto rows = uninitialised<Array<int, Device>>("KokkosSparse::colouring::long_rows", space,
                                                      counts_to_starts(space, starts));
  Kokkos::parallel_for(
      "KokkosSparse::colouring::long_rows[place]", range(space, rows.size() > 0 ? edges.rows : 0),
      KOKKOS_LAMBDA(std::int64_t row) {
        if (starts(row + 1) > starts(row)) rows(starts(row)) = static_cast<int>(row);
      });
  space.fence();
  return rows;
}

}  // namespace ksparse::detail
