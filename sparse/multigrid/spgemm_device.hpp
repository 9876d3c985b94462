#pragma once

// Products and transposes of sparse matrices for devices with many threads. They need no table that could
// overflow, and each sum is made by one thread, in the order of the left factor's row.

#include <ksparse/multigrid/block_matrix.hpp>

#include <climits>
#include <optional>

namespace ksparse::detail {

/// Merges the right factor's rows that a left row names. Each step finds the least column not yet listed.
/// Without `columns` it counts them into `offsets`.
struct MergeRows {
  static constexpr int held = 8;  // the rows that a lane follows in registers; it searches any others

  BlockPattern left;
  BlockPattern right;
  std::int64_t* offsets;
  int* columns;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t row) const {
    const int* named = left.columns + left.begin(row);
    const int length = left.length(row);
    const int* next[held];
    int remaining[held];
    int heads[held];
    KSPARSE_UNROLL
    for (int h = 0; h < held; ++h) {
      const int k = lanes.rank + h * lanes.size;
      next[h] = right.columns + (k < length ? right.begin(named[k]) : 0);
      remaining[h] = k < length ? right.length(named[k]) : 0;
      heads[h] = remaining[h] > 0 ? *next[h] : INT_MAX;
    }
    std::int64_t count = 0;
    for (int last = -1;; ++count) {
      int least = INT_MAX;
      KSPARSE_UNROLL
      for (int h = 0; h < held; ++h) {
        if (heads[h] == last) heads[h] = --remaining[h] > 0 ? *++next[h] : INT_MAX;
        least = lesser(least, heads[h]);
      }
      for (int k = lanes.rank + held * lanes.size; k < length; k += lanes.size) {
        const int place = right.place_of(named[k], last + 1);
        if (place < right.length(named[k]))
          least = lesser(least, right.columns[right.begin(named[k]) + place]);
      }
      last = lanes.least(least);
      if (last == INT_MAX) break;
      if (columns != nullptr && lanes.leads()) columns[offsets[row] + count] = last;
    }
    if (columns == nullptr && lanes.leads()) offsets[row] = count;
  }
};

/// The pattern of a product, or nothing if it has more than `most` entries.
template <class Device>
std::optional<BlockPattern> merge_patterns(const SpaceOf<Device>& space, Arena<Device>& arena,
                                           const BlockPattern& left, const BlockPattern& right,
                                           std::int64_t most) {
  auto* offsets = arena.template take<std::int64_t>(space, left.rows + 1LL);
  share_each_row("KokkosSparse::multigrid::product_pattern[count]", space, left.load(),
                 MergeRows{left, right, offsets, nullptr});
  const std::int64_t entries = counts_to_offsets<Device>(space, offsets, left.rows);
  if (entries > most) return std::nullopt;
  int* columns = arena.template take<int>(space, entries);
  share_each_row("KokkosSparse::multigrid::product_pattern[list]", space, left.load(),
                 MergeRows{left, right, offsets, columns});
  return BlockPattern{left.rows, right.cols, entries, offsets, columns};
}

/// The row that holds an entry.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of_entry(const BlockPattern& a, std::int64_t entry) {
  return partition_point(a.rows, [&](std::int64_t row) { return a.end(row) <= entry; });
}

/// Sums one column of one block of a product. Neighbouring threads walk the same rows, and so share their
/// loads. `Size` is 1 for scalars, and otherwise 0.
template <int Size, class Value>
struct GatherProduct {
  static constexpr int at_once = Size > 0 ? Size : 6;  // of a block's rows

  BlockMatrix<Value> left;
  BlockMatrix<Value> right;
  BlockPattern product;
  Value* values;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const {
    const int height = fixed_or<Size>(left.height);
    const int inner = fixed_or<Size>(left.width);
    const int width = fixed_or<Size>(right.width);
    const std::int64_t entry = item / width;
    const auto j = static_cast<int>(item % width);
    const std::int64_t node = row_of_entry(product, entry);
    const int column = product.columns[entry];
    const std::int64_t begin = left.begin(node);
    const std::int64_t length = left.length(node);
    const std::int64_t first = product.begin(node);
    for (int top = 0; top < height; top += at_once) {
      Value sums[at_once] = {};
      for (std::int64_t k = 0; k < length; ++k) {
        const int middle = left.columns[begin + k];
        const int place = right.find(middle, column);
        if (place < 0) continue;
        const Value* a = left.values + (begin * height + top * length + k) * inner;
        const Value* b = right.values + (right.begin(middle) * inner + place) * width + j;
        const std::int64_t stride = std::int64_t{right.length(middle)} * width;
        for (int m = 0; m < inner; ++m) {
          const Value factor = b[m * stride];
          KSPARSE_UNROLL
          for (int i = 0; i < at_once; ++i) {
            if (top + i < height) sums[i] += a[i * length * inner + m] * factor;
          }
        }
      }
      KSPARSE_UNROLL
      for (int i = 0; i < at_once; ++i) {
        if (top + i < height)
          values[(first * height + std::int64_t{top + i} * product.length(node) + entry - first) * width +
                 j] = sums[i];
      }
    }
  }
};

template <class Space, class Value>
void gather_values(const Space& space, const BlockMatrix<Value>& left, const BlockMatrix<Value>& right,
                   const BlockPattern& product, Value* values) {
  constexpr const char* name = "KokkosSparse::multigrid::product_values";
  const Load load{product.entries * right.width, left.entries};
  left.is_scalar() && right.is_scalar()
      ? for_each_row(name, space, load, GatherProduct<1, Value>{left, right, product, values})
      : for_each_row(name, space, load, GatherProduct<0, Value>{left, right, product, values});
}

/// Rows arrive in their columns' lists in any order, and each then counts those that belong before it.
template <class Device>
KSPARSE_HAS_LAMBDA BlockPattern transpose_by_ranks(Workspace<Device>& work, Arena<Device>& arena,
                                                   const BlockPattern& a) {
  const SpaceOf<Device>& space = work.space;
  auto* offsets = arena.template take<std::int64_t>(space, a.cols + 1LL);
  int* columns = arena.template take<int>(space, a.entries);
  const ArenaScope scope(work.arena);
  int* counts = work.template take<int>(a.cols);
  int* tickets = work.template take<int>(a.entries);
  int* arrived = work.template take<int>(a.entries);
  clear_elements(space, counts, a.cols);
  for_each_row(
      "KokkosSparse::multigrid::transpose[count]", space, {a.entries, 0},
      KOKKOS_LAMBDA(std::int64_t k) { tickets[k] = Kokkos::atomic_fetch_add(&counts[a.columns[k]], 1); });
  copy_elements(space, offsets, counts, a.cols);
  counts_to_offsets<Device>(space, offsets, a.cols);
  for_each_row(
      "KokkosSparse::multigrid::transpose[list]", space, a.load(), KOKKOS_LAMBDA(std::int64_t row) {
        for (std::int64_t k = a.begin(row); k < a.end(row); ++k)
          arrived[offsets[a.columns[k]] + tickets[k]] = static_cast<int>(row);
      });
  const BlockPattern transpose{a.cols, a.rows, a.entries, offsets, columns};
  for_each_row(
      "KokkosSparse::multigrid::transpose[sort]", space, {a.entries, 0}, KOKKOS_LAMBDA(std::int64_t entry) {
        const std::int64_t row = row_of_entry(transpose, entry);
        const int* list = arrived + transpose.begin(row);
        const int own = arrived[entry];
        int rank = 0;
        for (int k = 0, length = transpose.length(row); k < length; ++k) rank += list[k] < own ? 1 : 0;
        columns[transpose.begin(row) + rank] = own;
      });
  return transpose;
}

template <class Space, class Value>
KSPARSE_HAS_LAMBDA void gather_transpose(const Space& space, const BlockMatrix<Value>& a,
                                         const BlockMatrix<Value>& transpose, Value* values) {
  share_each_row(
      "KokkosSparse::multigrid::transpose[values]", space, transpose.load(),
      KOKKOS_LAMBDA(const Group<Space>& lanes, std::int64_t column) {
        for (int k = lanes.rank, length = transpose.length(column); k < length; k += lanes.size) {
          const int node = transpose.columns[transpose.begin(column) + k];
          transpose_block(a, node, a.place_of(node, static_cast<int>(column)), transpose, column, k, values);
        }
      });
}

}  // namespace ksparse::detail
