#pragma once

// Products and transposes of sparse matrices for devices with many threads. They need no table that could
// overflow, and each sum is made in the order of the left factor's row.

#include <ksparse/multigrid/block_matrix.hpp>

#include <climits>
#include <optional>
#include <tuple>

namespace ksparse::detail {

/// Merges the right factor's rows that a left row names. Each step finds the least column not yet listed.
/// Without `columns` it counts them into `offsets`, and keeps in `draft` as many as fit. The second pass
/// merges again only the rows that did not.
struct MergeRows {
  static constexpr int held = 8;    // the rows that a lane follows in registers; it searches any others
  static constexpr int growth = 2;  // the draft's slots for each entry of the left factor

  BlockPattern left;
  BlockPattern right;
  std::int64_t* offsets;
  int* draft;
  int* columns;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t row) const {
    const int* named = left.columns + left.begin(row);
    const int length = left.length(row);
    int* list = draft + growth * left.begin(row);
    std::int64_t room = std::int64_t{growth} * length;
    if (columns != nullptr) {
      const std::int64_t count = offsets[row + 1] - offsets[row];
      if (count <= room) {
        for (std::int64_t k = lanes.rank; k < count; k += lanes.size) columns[offsets[row] + k] = list[k];
        return;
      }
      list = columns + offsets[row];
      room = count;
    }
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
      if (count < room && lanes.leads()) list[count] = last;
    }
    if (columns == nullptr && lanes.leads()) offsets[row] = count;
  }
};

/// The pattern of a product, or nothing if it has more than `most` entries. The draft stays in the workspace.
template <class Device>
std::optional<BlockPattern> merge_patterns(Workspace<Device>& work, Arena<Device>& arena,
                                           const BlockPattern& left, const BlockPattern& right,
                                           std::int64_t most) {
  const SpaceOf<Device>& space = work.space;
  int* draft = work.template take<int>(MergeRows::growth * left.entries);
  auto* offsets = arena.template take<std::int64_t>(space, left.rows + 1LL);
  share_each_row("KokkosSparse::multigrid::product_pattern[count]", space, left.load(),
                 MergeRows{left, right, offsets, draft, nullptr});
  const std::int64_t entries = counts_to_offsets<Device>(space, offsets, left.rows);
  if (entries > most) return std::nullopt;
  int* columns = arena.template take<int>(space, entries);
  share_each_row("KokkosSparse::multigrid::product_pattern[list]", space, left.load(),
                 MergeRows{left, right, offsets, draft, columns});
  return BlockPattern{left.rows, right.cols, entries, offsets, columns};
}

/// The row that holds an entry.
KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of_entry(const BlockPattern& a, std::int64_t entry) {
  return partition_point(a.rows, [&](std::int64_t row) { return a.end(row) <= entry; });
}

/// One node's row of a product, for blocks of Height x Inner times blocks of Inner x Width, or 0 for any. The
/// lanes take one row of the right factor at a time, so no two meet in a sum. Each searches the product's row
/// for its column.
template <int Height, int Inner, int Width, class Value>
struct AddRightRows {
  static constexpr int resident_warps = is_complex<Value> || Height > 1 ? 32 : 48;
  static constexpr int at_once = Height > 0 ? Height : 1;  // of a block's rows

  BlockMatrix<Value> left;
  BlockMatrix<Value> right;
  BlockPattern product;
  Value* values;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t node) const {
    const int height = fixed_or<Height>(left.height);
    const int inner = fixed_or<Inner>(left.width);
    const int width = fixed_or<Width>(right.width);
    const int length = product.length(node);
    const int* listed = product.columns + product.begin(node);
    Value* sums = values + product.begin(node) * height * width;
    const std::int64_t sum_stride = std::int64_t{length} * width;
    for (std::int64_t k = lanes.rank; k < height * sum_stride; k += lanes.size) sums[k] = Value();
    const int terms = left.length(node);
    const int* named = left.columns + left.begin(node);
    const Value* a = left.values + left.begin(node) * height * inner;
    const std::int64_t a_stride = std::int64_t{terms} * inner;
    for (int k = 0; k < terms; ++k, a += inner) {
      const std::int64_t begin = right.begin(named[k]);
      const int count = right.length(named[k]) * width;
      const Value* b = right.values + begin * inner * width;
      lanes.sync();
      for (int e = lanes.rank; e < count; e += lanes.size) {
        const int place = BlockPattern::search(listed, length, right.columns[begin + e / width]);
        Value* target = sums + std::int64_t{place} * width + e % width;
        for (int top = 0; top < height; top += at_once) {
          Value own[at_once];
          for (int i = 0; i < at_once; ++i) own[i] = target[(top + i) * sum_stride];
          for (int m = 0; m < inner; ++m) {
            const Value factor = b[std::int64_t{m} * count + e];
            for (int i = 0; i < at_once; ++i) own[i] += a[(top + i) * a_stride + m] * factor;
          }
          for (int i = 0; i < at_once; ++i) target[(top + i) * sum_stride] = own[i];
        }
      }
    }
  }
};

template <class Space, class Value>
void search_values(const Space& space, const BlockMatrix<Value>& left, const BlockMatrix<Value>& right,
                   const BlockPattern& product, Value* values) {
  // A group of lanes should be as wide as the right factor's mean row.
  const double mean = static_cast<double>(right.entries) * right.width / greater(right.rows, 1);
  const Load load{left.rows, static_cast<std::int64_t>(entries_per_group_lane * mean * left.rows)};
  const auto launch = [&](auto height, auto inner, auto width) {
    share_each_row(
        "KokkosSparse::multigrid::product_values", space, load,
        AddRightRows<decltype(height)::value, decltype(inner)::value, decltype(width)::value, Value>{
            left, right, product, values});
  };
  const std::tuple shape(left.height, left.width, right.width);
  if (shape == std::tuple(1, 1, 1)) return launch(Int<1>(), Int<1>(), Int<1>());
  if constexpr (!is_complex<Value>) {  // elasticity in 3D
    if (shape == std::tuple(3, 3, 3)) return launch(Int<3>(), Int<3>(), Int<3>());
    if (shape == std::tuple(3, 3, 6)) return launch(Int<3>(), Int<3>(), Int<6>());
    if (shape == std::tuple(6, 3, 6)) return launch(Int<6>(), Int<3>(), Int<6>());
    if (shape == std::tuple(6, 6, 6)) return launch(Int<6>(), Int<6>(), Int<6>());
  }
  launch(Int<0>(), Int<0>(), Int<0>());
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
