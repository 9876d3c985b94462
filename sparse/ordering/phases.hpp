#pragma once

// A CPU's colouring of tiles, which are equal runs of consecutive vertices. Their colours are called phases.

#include <ksparse/storage/pattern.hpp>
#include <ksparse/support/launch.hpp>

#include <vector>

namespace ksparse::detail {

/// Greedy colours for the tiles of a graph, which need not be symmetric.
template <class Space>
std::vector<int> find_phases(const Space& space, const Pattern& edges, int tile_size) {
  const auto tiles = static_cast<int>(divide_up(edges.rows, tile_size));
  std::vector<std::vector<int>> neighbours(tiles);
  Kokkos::parallel_for("KokkosSparse::tiles::find_neighbours", range(space, tiles), [&](std::int64_t tile) {
    const std::int64_t first = tile * tile_size;
    const std::int64_t last = lesser<std::int64_t>(edges.rows, first + tile_size);
    std::vector<std::uint16_t> seen(tiles);
    // A product with the inverse is faster than a division, and the half keeps it exact.
    edges.columns.visit(
        [&, own = seen.data(), inverse = 1.0 / tile_size, rows = edges.rows](const auto* columns) {
          for (std::int64_t k = edges.begin(first), end = edges.begin(last); k < end; ++k) {
            const std::int64_t vertex = columns[k] < rows ? columns[k] : first;
            own[static_cast<int>((static_cast<double>(vertex) + 0.5) * inverse)] = 1;
          }
        });
    for (int other = 0; other < tiles; ++other) {
      if (seen[other] != 0 && other != tile) neighbours[tile].push_back(other);
    }
  });
  space.fence();
  std::vector<int> phases(tiles);
  std::vector<int> taken_by(tiles + 1, -1);
  for (int tile = 0; tile < tiles; ++tile) {
    for (const int other : neighbours[tile]) {
      if (other < tile) taken_by[phases[other]] = tile;
    }
    while (taken_by[phases[tile]] == tile) ++phases[tile];
    for (const int other : neighbours[tile]) {
      if (other > tile) neighbours[other].push_back(tile);
    }
  }
  return phases;
}

}  // namespace ksparse::detail
