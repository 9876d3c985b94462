#pragma once

// The caller's rows as a matrix of node blocks.

#include <ksparse/multigrid/node_size.hpp>
#include <ksparse/multigrid/spgemm.hpp>

#include <limits>

namespace ksparse::detail {

template <class Device, class Value>
KSPARSE_HAS_LAMBDA int find_block_size(Workspace<Device>& work, const BlockMatrix<Value>& a) {
  using Sample = PatternSample;
  if (a.rows < Sample::run_rows) return 1;
  const ArenaScope scope(work.arena);
  constexpr std::int64_t rows = std::int64_t{Sample::runs} * Sample::run_rows;
  int* slots = work.template take<int>(rows * Sample::slot);
  share_each_row(
      "KokkosSparse::multigrid::sample_pattern", work.space, {rows, rows * 16},
      KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t index) {
        const int row = Sample::row_at(a.rows, static_cast<int>(index));
        const int count = lesser(a.length(row), +Sample::row_entries);
        int* slot = slots + index * Sample::slot;
        for (int k = lanes.rank; k < count; k += lanes.size) slot[1 + k] = a.columns[a.begin(row) + k];
        if (lanes.leads()) slot[0] = count;
      });
  const int size = guess_node_size({a.rows, to_host<Device>(work.space, slots, rows * Sample::slot)});
  if (size == 1) return 1;
  const std::int64_t count = rows * (size + 1);
  auto* sums = work.template take<double>(count);
  share_each_row(
      "KokkosSparse::multigrid::sample_sums", work.space, {count, count * 16},
      KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t index) {
        const int row = Sample::row_at(a.rows, static_cast<int>(index / (size + 1)));
        const auto place = static_cast<int>(index % (size + 1));
        double sum = 0;
        for (auto k = a.begin(row) + lanes.rank; k < a.end(row); k += lanes.size)
          sum += place == size                  ? magnitude(a.values[k])
                 : a.columns[k] % size == place ? real_part(a.values[k])
                                                : 0;
        sum = lanes.sum(sum);
        if (lanes.leads()) sums[index] = sum;
      });
  return true_node_size(size, to_host<Device>(work.space, sums, count));
}

/// Whether the columns rise in each row, and form whole blocks that are the same in all rows of a node.
template <class Device>
KSPARSE_HAS_LAMBDA bool has_whole_blocks(Workspace<Device>& work, const BlockPattern& a, int size) {
  Count* faults = work.upload(std::vector<Count>{0});
  share_each_row(
      "KokkosSparse::multigrid::check_blocks", work.space, a.load(),
      KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t row) {
        const int* columns = a.columns + a.begin(row);
        const int length = a.length(row);
        const bool is_first = NodeRow(row, size).within == 0;
        int misfits = is_first ? NodeRow(length, size).within : length != a.length(row - 1);
        if (misfits == 0 && !is_first) {
          for (int k = lanes.rank; k < length; k += lanes.size) misfits |= columns[k] != columns[k - length];
        } else if (misfits == 0) {
          for (int k = 1 + lanes.rank; k < length; k += lanes.size) misfits |= columns[k] <= columns[k - 1];
          for (int k = lanes.rank * size; size > 1 && k < length; k += lanes.size * size)
            misfits |= columns[k] % size != 0 || columns[k + size - 1] != columns[k] + size - 1;
        }
        if (misfits != 0) keep_greatest(*faults, 1);
      });
  return to_host<Device>(work.space, faults, 1)[0] == 0;
}

/// The blocks of a pattern for which has_whole_blocks holds.
template <class Device>
KSPARSE_HAS_LAMBDA BlockPattern list_whole_blocks(Workspace<Device>& work, const BlockPattern& a, int size) {
  if (size == 1) return a;
  const int nodes = a.rows / size;
  const std::int64_t entries = a.entries / size / size;
  auto* offsets = work.template take<std::int64_t>(nodes + 1LL);
  int* columns = work.template take<int>(entries);
  share_each_row(
      "KokkosSparse::multigrid::list_blocks", work.space, {nodes + 1LL, entries},
      KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t node) {
        const std::int64_t begin = a.begin(node * size);
        const std::int64_t first = begin / size / size;
        const int length = node < nodes ? a.length(node * size) / size : 0;
        for (int k = lanes.rank; k < length; k += lanes.size)
          columns[first + k] = a.columns[begin + std::int64_t{k} * size] / size;
        if (lanes.leads()) offsets[node] = first;
      });
  return {nodes, nodes, entries, offsets, columns};
}

/// Sorts any rows into blocks, adds their duplicates, and fills the gaps with zeros. The pattern is that of
/// each node's rows together, times the matrix that maps a column to its node.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA BlockMatrix<Value> assemble_blocks(Workspace<Device>& work, const BlockMatrix<Value>& a,
                                                      int size) {
  const int nodes = a.rows / size;
  auto* node_offsets = work.template take<std::int64_t>(nodes + 1LL);
  auto* map_offsets = work.template take<std::int64_t>(a.rows + 1LL);
  int* map_columns = work.template take<int>(a.rows + 1LL);
  for_each_row(
      "KokkosSparse::multigrid::assemble[map]", work.space, {a.rows + 1LL, 0},
      KOKKOS_LAMBDA(std::int64_t row) {
        const NodeRow at(row, size);
        if (at.within == 0) node_offsets[at.node] = a.offsets[row];
        map_offsets[row] = row;
        map_columns[row] = at.node;
      });
  const BlockPattern pattern =
      *product_pattern(work, work.arena, {nodes, a.rows, a.entries, node_offsets, a.columns},
                       {a.rows, nodes, a.rows, map_offsets, map_columns}, a.entries, Order::rising);
  Value* values = work.template take<Value>(pattern.entries * size * size);
  const BlockMatrix<Value> blocks{pattern, size, size, values};
  clear_elements(work.space, values, blocks.point_entries());
  for_each_row(
      "KokkosSparse::multigrid::assemble[values]", work.space, a.load(), KOKKOS_LAMBDA(std::int64_t row) {
        const NodeRow at(row, size);
        Value* own = values + blocks.start(at.node, at.within);
        for (std::int64_t k = a.begin(row); k < a.end(row); ++k) {
          const NodeRow column(a.columns[k], size);
          own[std::int64_t{blocks.place_of(at.node, column.node)} * size + column.within] += a.values[k];
        }
      });
  return blocks;
}

/// It borrows the values of `a` if their order is right.
template <class Device, class Value>
BlockMatrix<Value> to_blocks(Workspace<Device>& work, const BlockMatrix<Value>& a, int size) {
  if (!has_whole_blocks(work, a, size)) return assemble_blocks(work, a, size);
  return {list_whole_blocks(work, a, size), size, size, a.values};
}

}  // namespace ksparse::detail
