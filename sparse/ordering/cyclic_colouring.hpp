#pragma once

// Colouring of graphs whose edges lie on few diagonals, as those of grids do. Each colour is every period-th
// vertex, so neighbours stay at fixed distances in sweep order and slices keep their shared offsets.

#include <ksparse/ordering/colouring.hpp>
#include <ksparse/ordering/diagonals.hpp>

namespace ksparse::detail {

/// A model of a sweep over `a`, in seconds.
template <class Device>
SweepCost sweep_cost(const Machine& machine, const Pattern& a, int vertices) {
  using Table = Constants<Device>;
  const double vector = 8.0 * a.rows / Table::bytes_per_second;
  const double streaming = 8.0 * static_cast<double>(a.entries) / Table::bytes_per_second + 12 * vector;
  // On a CPU each colour cuts the slices of a tile shorter.
  const double shorter_slices = is_host<Device> ? streaming * (0.002 + 2000.0 / greater(vertices, 1)) : 0;
  return {streaming, Table::seconds_per_colour + shorter_slices, cached_pass(vector, a.rows, machine)};
}

/// Nothing if the graph has many diagonals for its density.
template <class Device>
std::optional<Cycle> find_cycle(const SpaceOf<Device>& space, const Pattern& edges, const SweepCost& cost) {
  const auto most =
      static_cast<int>(lesser<std::int64_t>(1024, 5 * edges.entries / greater(2 * edges.rows, 1) + 4));
  if (!find_diagonals<Device>(space, edges, most, Search::sample)) return std::nullopt;  // which is faster
  const auto diagonals = find_diagonals<Device>(space, edges, most, Search::all);
  return diagonals ? choose_cycle(*diagonals, cost) : std::nullopt;
}

template <class Device>
KSPARSE_HAS_LAMBDA Colouring<Device> colour_cyclically(const SpaceOf<Device>& space, int vertices,
                                                       Cycle cycle) {
  const auto colours = uninitialised<Array<int, Device>>("KokkosSparse::colouring::colours", space, vertices);
  Kokkos::parallel_for(
      "KokkosSparse::colouring::cyclic", range(space, vertices), KOKKOS_LAMBDA(std::int64_t vertex) {
        colours(vertex) = static_cast<int>(vertex) % cycle.period * cycle.step % cycle.period;
      });
  return {colours, cycle.period};
}

}  // namespace ksparse::detail
