#pragma once

// Tiles, for a CPU's caches. Colour by colour, a sweep would pass over x once for each neighbouring colour.
// Instead the vertices are cut into runs, and one thread takes such a tile through all its colours. Tiles
// that are not coupled form a phase, and go at once.

#include <ksparse/ordering/block_colouring.hpp>
#include <ksparse/ordering/layout.hpp>

#include <numeric>
#include <optional>
#include <utility>

namespace ksparse::detail {

struct Tiling {
  int tile_size = 0;
  int colours = 0;          // in each tile
  std::vector<int> phases;  // of each tile
};

/// Tiles that fit a cache, if the matrix is large enough to gain and they leave work for about 16 threads.
/// `a` is the matrix, and `edges` the graph that was coloured.
template <class Space>
std::optional<Tiling> choose_tiles(const Space& space, const Pattern& a, const Pattern& edges, int colours) {
  constexpr int tiles_in_phase = HostConstants::tasks_per_colour;
  const double wanted = std::max(static_cast<double>(a.entries) / HostConstants::entries_per_tile,
                                 a.rows / HostConstants::rows_per_tile);
  if (wanted < 2 || edges.rows == 0) return std::nullopt;
  const std::int64_t whole_slices = std::int64_t{colours} * lane_count;
  const std::int64_t tiles = std::max(1L, std::lround(wanted / (2 * tiles_in_phase))) * 2 * tiles_in_phase;
  const auto size = static_cast<int>(divide_up(divide_up(edges.rows, tiles), whole_slices) * whole_slices);
  if (size < 8 * whole_slices) return std::nullopt;  // too many slices would straddle two tiles
  const BlockColouring phases = colour_blocks(space, edges, size);
  if (4 * static_cast<int>(phases.colours.size()) < 3 * phases.count() * tiles_in_phase) return std::nullopt;
  return Tiling{size, colours, phases.colours};
}

/// Gives each tile colours of its own.
template <class Device>
void split_colours(const SpaceOf<Device>& space, const Tiling& tiling, Colouring<Device>& colouring) {
  std::vector<int> tiles(tiling.phases.size());
  std::iota(tiles.begin(), tiles.end(), 0);
  std::stable_sort(tiles.begin(), tiles.end(),
                   [&](int i, int j) { return tiling.phases[i] < tiling.phases[j]; });
  std::vector<int> first_colours(tiles.size());
  for (std::size_t rank = 0; rank < tiles.size(); ++rank)
    first_colours[tiles[rank]] = static_cast<int>(rank) * tiling.colours;
  Kokkos::parallel_for(
      "KokkosSparse::tiles::split_colours", range(space, colouring.colours.size()), [&](std::int64_t vertex) {
        colouring.colours(vertex) += first_colours[static_cast<int>(vertex) / tiling.tile_size];
      });
  space.fence();
  colouring.count = static_cast<int>(tiles.size()) * tiling.colours;
}

/// Makes a stage of each phase, from a schedule of the split colours. For its user, the tiles of a phase
/// share their colours again, which is an equal order.
template <class Device>
void join_tiles(Tiling tiling, Schedule<Device>& schedule) {
  std::sort(tiling.phases.begin(), tiling.phases.end());
  schedule.tile_stages = std::exchange(schedule.stages, {});
  int last_tile = -1;
  for (Stage colour : schedule.tile_stages) {
    const int tile = colour.colour / tiling.colours;
    if (last_tile < 0 || tiling.phases[tile] != tiling.phases[last_tile]) {
      schedule.stages.push_back(
          {0, 0, Stage::tiled, 0, static_cast<int>(schedule.tile_starts.size()), colour.first_position});
    }
    if (tile != last_tile) {
      schedule.tile_starts.push_back(static_cast<int>(schedule.colours.size()));
      ++schedule.stages.back().tasks;
    }
    schedule.stages.back().positions += colour.positions;
    colour.colour = tiling.phases[tile] * tiling.colours + colour.colour % tiling.colours;
    schedule.colours.push_back(colour);
    last_tile = tile;
  }
  schedule.tile_starts.push_back(static_cast<int>(schedule.colours.size()));
  std::stable_sort(schedule.colours.begin(), schedule.colours.end(),
                   [](const Stage& i, const Stage& j) { return i.colour < j.colour; });
}

}  // namespace ksparse::detail
