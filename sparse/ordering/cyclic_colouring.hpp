#pragma once

// Colouring of graphs whose edges lie on few diagonals, as those of grids do. Each colour is every period-th
// vertex, so neighbours stay at fixed distances in sweep order and slices keep their shared offsets.

#include <ksparse/ordering/colouring.hpp>
#include <ksparse/ordering/cycle.hpp>

namespace ksparse::detail {

/// The graph's diagonals, weighed on a sample of the vertices, unless it has many for its density.
template <class Device>
std::optional<std::vector<OffDiagonal>> find_diagonals(const SpaceOf<Device>& space, const Pattern& edges) {
  constexpr int table_bits = 12;
  constexpr int slots = 1 << table_bits;
  const auto most =
      static_cast<int>(lesser<std::int64_t>(slots / 4, 5 * edges.entries / greater(2 * edges.rows, 1) + 4));
  // A hash table of offsets, then their counts, then the number of offsets.
  const auto table = filled<int, Device>("KokkosSparse::colouring::diagonals", space, 2 * slots + 1, 0);
  const std::int64_t runs = divide_up(edges.entries, entry_run<Device>);
  const auto sampled = static_cast<unsigned>(0xffffffffU / (edges.rows / 2048 + 1));
  Kokkos::parallel_for(
      "KokkosSparse::colouring::find_diagonals", range(space, runs), KOKKOS_LAMBDA(std::int64_t run) {
        int* const offsets = table.data();
        int& found = offsets[table.size() - 1];
        if (peek(found) > most) return;
        each_entry(edges, run, entry_run<Device>, [&](std::int64_t k, int row) {
          const int column = edges.column(k);
          if (column >= edges.rows || column == row) return;
          const int offset = column > row ? column - row : row - column;
          unsigned slot = (static_cast<unsigned>(offset) * 0x9e3779b1U) >> (32 - table_bits);
          while (offsets[slot] != offset) {  // a stale read only sends us to the atomic
            if (peek(found) > most) return;
            int held = peek(offsets[slot]);
            if (held == 0) held = Kokkos::atomic_compare_exchange(&offsets[slot], 0, offset);
            if (held == 0) Kokkos::atomic_add(&found, 1);
            if (held == 0 || held == offset) break;
            slot = (slot + 1) % slots;
          }
          if (static_cast<unsigned>(row) * 0x9e3779b1U <= sampled)
            Kokkos::atomic_add(&offsets[slots + slot], 1);
        });
      });
  const auto host = to_host(space, table);
  if (host.back() > most) return std::nullopt;
  std::vector<OffDiagonal> diagonals;
  for (int slot = 0; slot < slots; ++slot) {
    if (host[slot] != 0) diagonals.push_back({host[slot], static_cast<double>(host[slots + slot])});
  }
  return diagonals;  // whole weights, so that their order cannot change a sum
}

/// A model of a sweep over `a`, in seconds. It knows the kind of device but not its threads, on which the
/// order must not depend.
template <class Device>
SweepCost sweep_cost(const Pattern& a, int vertices) {
  const double bytes_per_second = is_gpu<Device> ? 3e12 : 4e10;
  const double vector = 8.0 * a.rows / bytes_per_second;
  const double streaming = 8.0 * static_cast<double>(a.entries) / bytes_per_second + 12 * vector;
  // On a CPU x stays in the cache, but each colour cuts the slices of a tile shorter.
  if (!is_gpu<Device>)
    return {streaming, 1e-5 + streaming * (0.002 + 2000.0 / greater(vertices, 1)), 0.3 * vector};
  constexpr double cache_bytes = 4e7;
  return {streaming, 6e-6, vector * (8.0 * a.rows > cache_bytes ? 1 : 0.3)};
}

template <class Device>
std::optional<Colouring<Device>> colour_cyclically(const SpaceOf<Device>& space, const Pattern& edges,
                                                   const SweepCost& cost) {
  const auto diagonals = find_diagonals<Device>(space, edges);
  const auto chosen = diagonals ? choose_cycle(*diagonals, cost) : std::nullopt;
  if (!chosen) return std::nullopt;
  const Cycle cycle = *chosen;
  const auto colours = uninitialised<Array<int, Device>>("KokkosSparse::colouring::colours", edges.rows);
  Kokkos::parallel_for(
      "KokkosSparse::colouring::cyclic", range(space, edges.rows), KOKKOS_LAMBDA(std::int64_t vertex) {
        colours(vertex) = static_cast<int>(vertex) % cycle.period * cycle.step % cycle.period;
      });
  return Colouring<Device>{colours, cycle.period};
}

}  // namespace ksparse::detail
