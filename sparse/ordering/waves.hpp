#pragma once

// A CPU's greedy colouring. The vertices are cut into runs, and every 128th run belongs to one wave. A wave's
// runs go at once, but leave out each vertex with a neighbour in an earlier one of them. Those few follow in
// turn. So each edge is read about once, and the result does not depend on the threads.

#include <ksparse/ordering/colouring.hpp>

namespace ksparse::detail {

struct Waves {
  static constexpr int run_length = 256;
  static constexpr int count = 128;

  Pattern edges;
  int* colours;

  /// Each returns the highest colour that it has given, or `no_colour`. Runs may go at once if they are of
  /// one wave.
  int colour_run(std::int64_t run) const;
  int finish_wave(int wave) const;
  int colour_in_turn(const int* vertices, std::int64_t size) const;
};

/// `edges` must have the reverse of each edge. Long rows go first, which takes fewer colours.
template <class Device>
Colouring<Device> colour_in_waves(const SpaceOf<Device>& space, const Pattern& edges) {
  const auto colours = filled<int, Device>("KokkosSparse::colouring::colours", space, edges.rows, no_colour);
  const auto long_rows = find_long_rows<Device>(space, edges);
  const Waves waves{edges, colours.data()};
  Count used = 1;
  Kokkos::parallel_for("KokkosSparse::colouring::greedy[long_rows]", range(space, 1), [&](std::int64_t) {
    keep_greatest(used,
                  waves.colour_in_turn(long_rows.data(), static_cast<std::int64_t>(long_rows.size())) + 1);
  });
  const std::int64_t runs = divide_up(edges.rows, Waves::run_length);
  for (int wave = 0; wave < lesser<std::int64_t>(runs, Waves::count); ++wave) {
    Kokkos::parallel_for(
        "KokkosSparse::colouring::greedy", range(space, divide_up(runs - wave, Waves::count)),
        [&, wave](std::int64_t k) { keep_greatest(used, waves.colour_run(k * Waves::count + wave) + 1); });
    Kokkos::parallel_for("KokkosSparse::colouring::greedy[left_out]", range(space, 1),
                         [&, wave](std::int64_t) { keep_greatest(used, waves.finish_wave(wave) + 1); });
  }
  space.fence();
  return {colours, static_cast<int>(used)};
}

}  // namespace ksparse::detail
