#pragma once

// The one kind of matrix that a multigrid's set-up works on: CSR of node blocks, with rising columns.

#include <ksparse/backend/groups.hpp>
#include <ksparse/backend/sort.hpp>
#include <ksparse/backend/tally.hpp>
#include <ksparse/multigrid/arena.hpp>
#include <ksparse/support/vectors.hpp>

namespace ksparse::detail {

/// It counts nodes and blocks, and borrows its arrays.
struct BlockPattern {
  int rows = 0;
  int cols = 0;
  std::int64_t entries = 0;
  const std::int64_t* offsets = nullptr;
  const int* columns = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t begin(std::int64_t node) const { return offsets[node]; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t end(std::int64_t node) const { return offsets[node + 1]; }
  KOKKOS_FORCEINLINE_FUNCTION int length(std::int64_t node) const {
    return static_cast<int>(end(node) - begin(node));
  }

  /// The last place in a row whose column is at most `column`, or else 0. It has no branch on the columns.
  KOKKOS_FORCEINLINE_FUNCTION static int search(const int* row, int length, int column) {
    int place = 0;
    for (int span = length; span > 1; span -= span / 2)
      place += row[place + span / 2] <= column ? span / 2 : 0;
    return place;
  }

  /// How many of a row's columns lie before `column`.
  KOKKOS_FORCEINLINE_FUNCTION int place_of(std::int64_t node, int column) const {
    const int place = search(columns + begin(node), length(node), column);
    return place + (length(node) > 0 && columns[begin(node) + place] < column ? 1 : 0);
  }

  /// The column's place in its row, or -1.
  KOKKOS_FORCEINLINE_FUNCTION int find(std::int64_t node, int column) const {
    const int place = search(columns + begin(node), length(node), column);
    return length(node) > 0 && columns[begin(node) + place] == column ? place : -1;
  }

  Load load() const { return {rows, entries}; }
};

/// A row of a matrix with `size` rows to a node.
struct NodeRow {
  int node;
  int within;

  KOKKOS_FORCEINLINE_FUNCTION NodeRow(std::int64_t row, int size)
      : node(size == 1 ? static_cast<int>(row) : static_cast<int>(row) / size),
        within(static_cast<int>(row) - node * size) {}
};

/// The values lie as in plain CSR: a node's first row through all its blocks, then its second, and so on.
/// So a caller's matrix with whole blocks lends its values as they are.
template <class Value>
struct BlockMatrix : BlockPattern {
  int height = 1;  // of a block
  int width = 1;
  const Value* values = nullptr;

  /// Where the i-th row of a node starts in `values`.
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t start(std::int64_t node, int i) const {
    return (begin(node) * height + std::int64_t{i} * length(node)) * width;
  }
  KOKKOS_FORCEINLINE_FUNCTION const Value* row(std::int64_t node, int i) const {
    return values + start(node, i);
  }
  /// Calls visit(column, value) on a lane's part of a row's entries.
  template <class Lanes, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void for_each_entry(const Lanes& lanes, NodeRow at, const Visit& visit) const {
    const Value* own = row(at.node, at.within);
    for (int k = lanes.rank, count = length(at.node); k < count; k += lanes.size) {
      const std::int64_t first = std::int64_t{columns[begin(at.node) + k]} * width;
      for (int j = 0; j < width; ++j) visit(first + j, own[std::int64_t{k} * width + j]);
    }
  }
  /// Zero if it is not stored.
  KOKKOS_FORCEINLINE_FUNCTION Value entry(NodeRow at, NodeRow column) const {
    const std::int64_t place = find(at.node, column.node);
    return place < 0 ? Value() : row(at.node, at.within)[place * width + column.within];
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t point_rows() const { return std::int64_t{rows} * height; }
  std::int64_t point_entries() const { return entries * height * width; }
  Load point_load() const { return {point_rows(), entries * height}; }
  bool is_scalar() const { return height == 1 && width == 1; }
};

/// Writes the conjugate transpose of a node's k-th block as the place-th of `transpose`'s row `column`.
template <class Value>
KOKKOS_FORCEINLINE_FUNCTION void transpose_block(const BlockMatrix<Value>& a, std::int64_t node, int k,
                                                 const BlockMatrix<Value>& transpose, std::int64_t column,
                                                 int place, Value* values) {
  const Value* block = a.row(node, 0) + std::int64_t{k} * a.width;
  const std::int64_t stride = std::int64_t{a.length(node)} * a.width;
  Value* target = values + transpose.start(column, 0) + std::int64_t{place} * a.height;
  for (int j = 0; j < a.width; ++j, target += std::int64_t{transpose.length(column)} * a.height) {
    for (int i = 0; i < a.height; ++i) target[i] = conjugate(block[i * stride + j]);
  }
}

/// A kernel's size: `Fixed` if that is not 0, so that its loops unroll, and otherwise the one given.
template <int Fixed>
KOKKOS_FORCEINLINE_FUNCTION constexpr int fixed_or(int given) {
  return Fixed > 0 ? Fixed : given;
}

/// Turns the counts of `rows` rows into their offsets, and returns the total.
template <class Device, class T>
T counts_to_offsets(const SpaceOf<Device>& space, T* counts, std::int64_t rows) {
  return counts_to_starts(space, Array<T, Device>(counts, rows + 1));
}

/// to[k] = from[k]
template <class Space, class To, class From>
KSPARSE_HAS_LAMBDA void copy_elements(const Space& space, To* to, const From* from, std::int64_t count) {
  for_each_row(
      "KokkosSparse::multigrid::copy", space, {count, 0},
      KOKKOS_LAMBDA(std::int64_t k) { to[k] = from != nullptr ? static_cast<To>(from[k]) : To(); });
}

template <class Space, class T>
void clear_elements(const Space& space, T* elements, std::int64_t count) {
  copy_elements(space, elements, static_cast<const T*>(nullptr), count);
}

}  // namespace ksparse::detail
