#pragma once

// Nodes: the several unknowns at a point of a mesh, which make a matrix consist of small dense blocks.

#include <ksparse/backend/sort.hpp>
#include <ksparse/backend/tally.hpp>
#include <ksparse/support/pattern.hpp>

#include <climits>

namespace ksparse::detail {

/// Larger blocks are cut into these sizes, so that few kernels are compiled.
inline constexpr int largest_node = 3;

/// A complex value outweighs its column, so it would gain little.
template <class Value, class Device>
inline constexpr bool takes_nodes = !is_complex<Value> && !is_portable<Device>;

/// Calls use(Int<size>()).
template <bool TakesNodes, class Use>
void with_node_size([[maybe_unused]] int size, Use use) {
  if constexpr (TakesNodes) {
    if (size == 3) return use(Int<3>());
    if (size == 2) return use(Int<2>());
  }
  use(Int<1>());
}

template <class Device>
struct Nodes {
  int size = 1;
  Pattern blocks{};  // a row for each node, and an entry for each block
  Array<int, Device> offsets{};
  Array<int, Device> columns{};
};

enum class DiagonalBlocks { any, one_each };

/// Whether every `step`-th node consists of whole, aligned blocks, with the same order in all its rows. Lists
/// the blocks in `nodes`, if that has arrays.
template <class Device>
KSPARSE_HAS_LAMBDA bool list_blocks(const SpaceOf<Device>& space, const Pattern& a, DiagonalBlocks diagonal,
                                    int step, const Nodes<Device>& nodes) {
  const int size = nodes.size;
  const int area = size * size;
  int* const offsets = data_or_null(nodes.offsets);
  int* const columns = data_or_null(nodes.columns);
  const Temporary<int, SpaceOf<Device>> room(space, 1);
  const Array<int, Device> misfit(room.data(), 1);
  fill(space, misfit, 0);
  Kokkos::parallel_for(
      "KokkosSparse::inspect::blocks", range(space, a.rows / size / step), KOKKOS_LAMBDA(std::int64_t index) {
        if (peek(misfit(0)) != 0) return;
        const std::int64_t node = index * step;
        const std::int64_t first = node * size;
        const std::int64_t begin = a.begin(first);
        const std::int64_t length = a.length(first);
        std::int64_t differs = begin % area + length % size;
        for (int r = 1; r < size; ++r) differs |= a.length(first + r) ^ length;
        auto block = static_cast<int>(begin / area);
        int own_blocks = 0;
        a.columns.visit([&](const auto* given) {
          for (std::int64_t k = begin; k < begin + length && differs == 0; k += size, ++block) {
            const int column = static_cast<int>(given[k]) / size;
            if (columns != nullptr) columns[block] = column;
            own_blocks += column == node ? 1 : 0;
            for (int r = 0; r < size; ++r) {
              for (int j = 0; j < size; ++j) differs |= given[k + r * length + j] ^ (column * size + j);
            }
          }
        });
        if (offsets != nullptr && node == 0) offsets[0] = 0;
        if (offsets != nullptr) offsets[node + 1] = block;
        if (differs != 0 || (diagonal == DiagonalBlocks::one_each && own_blocks != 1)) misfit(0) = 1;
      });
  return to_host(space, misfit)[0] == 0;
}

/// The nodes of the largest size that `a` has. A sample rules most matrices out before anything is allocated.
template <class Device>
Nodes<Device> find_nodes(const SpaceOf<Device>& space, const Pattern& a, DiagonalBlocks diagonal) {
  constexpr int samples = 16;
  for (int size = largest_node; size > 1 && a.entries > 0; --size) {
    const int area = size * size;
    if (a.rows % size != 0 || a.cols % size != 0 || a.entries % area != 0 || a.entries / area > INT_MAX)
      continue;
    const int count = a.rows / size;
    Nodes<Device> nodes{size};
    if (!list_blocks(space, a, diagonal, 1 + count / samples, nodes)) continue;
    nodes.offsets = uninitialised<Array<int, Device>>("KokkosSparse::csr::offsets", space, count + 1);
    nodes.columns = uninitialised<Array<int, Device>>("KokkosSparse::csr::columns", space, a.entries / area);
    nodes.blocks = {count, a.cols / size, a.entries / area, Indices(nodes.offsets.data()),
                    Indices(nodes.columns.data())};
    if (list_blocks(space, a, diagonal, 1, nodes)) return nodes;
  }
  return {};
}

extern template Nodes<DefaultDevice> find_nodes(const SpaceOf<DefaultDevice>&, const Pattern&,
                                                DiagonalBlocks);

}  // namespace ksparse::detail
