#pragma once

// The host's colouring of blocks, which are equal runs of consecutive vertices.

#include <ksparse/formats/column_scans.hpp>
#include <ksparse/support/launch.hpp>

#include <climits>
#include <vector>

namespace ksparse::detail {

/// Greedy colours for the blocks of a graph, which need not be symmetric. None if they would be more than
/// `most`.
template <class Space>
std::vector<int> colour_blocks(const Space& space, const Pattern& edges, int block_size, int most = INT_MAX) {
  const auto blocks = static_cast<int>(divide_up(edges.rows, block_size));
  std::vector<std::vector<int>> neighbours(blocks);
  Kokkos::parallel_for("KokkosSparse::colouring::blocks", range(space, blocks), [&](std::int64_t block) {
    const std::int64_t first = block * block_size;
    const std::int64_t last = lesser<std::int64_t>(edges.rows, first + block_size);
    std::vector<std::uint16_t> seen(blocks + 1);
    mark_blocks(edges, edges.begin(first), edges.begin(last), block_size, seen.data());
    for (int other = 0; other < blocks; ++other) {
      if (seen[other] != 0 && other != block) neighbours[block].push_back(other);
    }
  });
  space.fence();
  std::vector<int> colours(blocks);
  std::vector<int> taken_by(blocks + 1, -1);
  for (int block = 0; block < blocks; ++block) {
    for (const int other : neighbours[block]) {
      if (other < block) taken_by[colours[other]] = block;
    }
    while (taken_by[colours[block]] == block) ++colours[block];
    if (colours[block] >= most) return {};
    for (const int other : neighbours[block]) {
      if (other > block) neighbours[other].push_back(block);
    }
  }
  return colours;
}

}  // namespace ksparse::detail
