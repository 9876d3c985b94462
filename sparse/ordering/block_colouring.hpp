#pragma once

// The host's colouring of blocks, which are equal runs of consecutive vertices.

#include <ksparse/support/launch.hpp>
#include <ksparse/support/pattern.hpp>

#include <vector>

namespace ksparse::detail {

/// Greedy colours for the blocks of a graph, which need not be symmetric.
template <class Space>
std::vector<int> colour_blocks(const Space& space, const Pattern& edges, int block_size) {
  const auto blocks = static_cast<int>(divide_up(edges.rows, block_size));
  std::vector<std::vector<int>> neighbours(blocks);
  Kokkos::parallel_for("KokkosSparse::colouring::blocks", range(space, blocks), [&](std::int64_t block) {
    const std::int64_t first = block * block_size;
    const std::int64_t last = lesser<std::int64_t>(edges.rows, first + block_size);
    std::vector<std::uint16_t> seen(blocks);
    // A product with the inverse is faster than a division, and the half keeps it exact.
    edges.columns.visit(
        [&, own = seen.data(), inverse = 1.0 / block_size, rows = edges.rows](const auto* columns) {
          for (std::int64_t k = edges.begin(first), end = edges.begin(last); k < end; ++k) {
            const std::int64_t vertex = columns[k] < rows ? columns[k] : first;
            own[static_cast<int>((static_cast<double>(vertex) + 0.5) * inverse)] = 1;
          }
        });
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
    for (const int other : neighbours[block]) {
      if (other > block) neighbours[other].push_back(block);
    }
  }
  return colours;
}

}  // namespace ksparse::detail
