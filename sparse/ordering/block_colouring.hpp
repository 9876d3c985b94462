#pragma once

// The host's colouring of blocks, which are equal runs of consecutive vertices.

#include <ksparse/formats/column_scans.hpp>
#include <ksparse/support/launch.hpp>

#include <algorithm>
#include <climits>
#include <vector>

namespace ksparse::detail {

struct BlockColouring {
  std::vector<int> colours;
  std::vector<std::vector<int>> neighbours;  // the other blocks in which a block has columns

  int count() const { return *std::max_element(colours.begin(), colours.end()) + 1; }
};

/// Greedy colours for the blocks of a graph, which need not be symmetric. None if they would be more than
/// `most`, or a sample suggests so.
template <class Space>
BlockColouring colour_blocks(const Space& space, const Pattern& edges, int block_size, int most = INT_MAX) {
  const auto blocks = static_cast<int>(divide_up(edges.rows, block_size));
  std::vector<std::vector<int>> neighbours(blocks);
  std::vector<std::vector<int>> earlier(blocks);  // neighbours, by an edge in either direction
  std::vector<int> colours(blocks);
  std::vector<int> taken_by(blocks + 1, -1);
  const auto list_neighbours = [&](std::int64_t block) {
    const std::int64_t first = block * block_size;
    const std::int64_t last = lesser<std::int64_t>(edges.rows, first + block_size);
    std::vector<std::uint16_t> seen(blocks + 1);
    mark_blocks(edges, edges.begin(first), edges.begin(last), block_size, seen.data());
    std::vector<int> found;
    for (int other = 0; other < blocks; ++other) {
      if (seen[other] != 0 && other != block) found.push_back(other);
    }
    return found;
  };
  // A scattered numbering takes a colour for every three or four neighbours. Meshers number the surface
  // first.
  const auto is_scattered = [&](int block) { return list_neighbours(block).size() > std::size_t{4} * most; };
  space.fence();
  if (blocks > most && is_scattered(blocks / 2) && is_scattered(blocks - blocks / 4 - 1)) return {};
  // In growing batches, so that it gives up early.
  for (int done = 0, end = 0; done < blocks;) {
    end = lesser(blocks, 4 * end + 64);
    Kokkos::parallel_for("KokkosSparse::colouring::blocks", range(space, end - done),
                         [&](std::int64_t k) { neighbours[done + k] = list_neighbours(done + k); });
    space.fence();
    for (; done < end; ++done) {
      for (const int other : neighbours[done]) earlier[greater(done, other)].push_back(lesser(done, other));
      for (const int other : earlier[done]) taken_by[colours[other]] = done;
      while (taken_by[colours[done]] == done) ++colours[done];
      if (colours[done] >= most) return {};
    }
  }
  return {std::move(colours), std::move(neighbours)};
}

}  // namespace ksparse::detail
