#pragma once

// Products and transposes of sparse matrices on CPUs, by Gustavson's method: each thread has an array as long
// as a row of the result. No result depends on which thread took a row.

#include <ksparse/multigrid/spgemm_rows.hpp>

#include <atomic>
#include <optional>

namespace ksparse::detail {

/// Runs of rows with enough work to be worth a thread's while.
class RowRuns {
 public:
  explicit RowRuns(Load load)
      : rows_(load.rows),
        count_(lesser<std::int64_t>(HostConstants::chunks_per_launch,
                                    divide_up(load.entries + 1, HostConstants::entries_per_item / 4))) {}

  std::int64_t count() const { return count_; }
  int first_row(std::int64_t run) const { return static_cast<int>(rows_ * run / count_); }

  /// Calls visit(multiplier, run) on each run, with the calling thread's own work arrays.
  template <class Space>
  void deal(const std::string& label, const Space& space,
            const std::function<void(RowMultiplier&, std::int64_t)>& visit) const {
    std::atomic<std::int64_t> next{0};
    std::atomic<bool> has_failed{false};
    launch_on_lanes(label, space, lesser<std::int64_t>(space.concurrency(), count_),
                    [&](const auto&, std::int64_t) {
                      try {
                        RowMultiplier multiplier;
                        for (std::int64_t run = next++; run < count_; run = next++) visit(multiplier, run);
                      } catch (const std::bad_alloc&) {  // which must not leave a parallel region
                        has_failed = true;
                      }
                    });
    if (has_failed) throw Error("ksparse: out of Host memory: " + label + " needs more");
  }

 private:
  std::int64_t rows_;
  std::int64_t count_;
};

/// The pattern of a product, or nothing if it has more than `most` entries.
template <class Device>
std::optional<BlockPattern> mark_patterns(const SpaceOf<Device>& space, Arena<Device>& arena,
                                          const BlockPattern& left, const BlockPattern& right,
                                          std::int64_t most, Order order) {
  const RowRuns runs(left.load());
  auto* offsets = arena.template take<std::int64_t>(space, left.rows + 1LL);
  std::vector<std::vector<int>> found(runs.count());
  std::atomic<std::int64_t> entries{0};
  runs.deal("KokkosSparse::multigrid::product_pattern[count]", space,
            [&](RowMultiplier& own, std::int64_t run) {
              found[run] = own.list(left, right, runs.first_row(run), runs.first_row(run + 1), order,
                                    most - entries, offsets);
              entries += static_cast<std::int64_t>(found[run].size());
            });
  if (entries > most) return std::nullopt;
  counts_to_offsets<Device>(space, offsets, left.rows);
  int* columns = arena.template take<int>(space, entries);
  runs.deal("KokkosSparse::multigrid::product_pattern[list]", space, [&](RowMultiplier&, std::int64_t run) {
    std::copy(found[run].begin(), found[run].end(), columns + offsets[runs.first_row(run)]);
  });
  return BlockPattern{left.rows, right.cols, entries, offsets, columns};
}

template <class Space, class Value>
void scatter_values(const Space& space, const BlockMatrix<Value>& left, const BlockMatrix<Value>& right,
                    const BlockPattern& product, Value* values) {
  const RowRuns runs({left.rows, left.point_entries()});
  runs.deal("KokkosSparse::multigrid::product_values", space, [&](RowMultiplier& own, std::int64_t run) {
    own.multiply(left, right, product, runs.first_row(run), runs.first_row(run + 1), values);
  });
}

/// A part of a matrix's rows for each thread, with a number for each column. It is in the workspace.
struct TransposeParts {
  std::int64_t rows;
  std::int64_t count;
  std::int64_t stride;
  int* numbers;

  template <class Device>
  TransposeParts(Workspace<Device>& work, const BlockPattern& a)
      : rows(a.rows),
        count(std::min({RowRuns(a.load()).count(), std::int64_t{work.space.concurrency()},
                        1 + a.entries / (a.cols + 1)})),
        stride(work_stride(a.cols)),
        numbers(work.template take<int>(count * stride)) {}

  /// Calls visit(first row, last row, numbers) on each part.
  template <class Space>
  void each(const std::string& label, const Space& space,
            const std::function<void(int, int, int*)>& visit) const {
    launch_on_lanes(label, space, count, [&](const auto&, std::int64_t part) {
      visit(static_cast<int>(rows * part / count), static_cast<int>(rows * (part + 1) / count),
            numbers + part * stride);
    });
  }
};

/// A counting sort.
template <class Device>
BlockPattern transpose_by_counts(Workspace<Device>& work, Arena<Device>& arena, const BlockPattern& a) {
  const SpaceOf<Device>& space = work.space;
  auto* offsets = arena.template take<std::int64_t>(space, a.cols + 1LL);
  int* columns = arena.template take<int>(space, a.entries);
  const ArenaScope scope(work.arena);
  const TransposeParts parts(work, a);
  parts.each("KokkosSparse::multigrid::transpose[count]", space, [&](int first, int last, int* counts) {
    std::fill_n(counts, a.cols, 0);
    std::for_each(a.columns + a.begin(first), a.columns + a.begin(last),
                  [&](int column) { ++counts[column]; });
  });
  for_each_row("KokkosSparse::multigrid::transpose[add]", space, {a.cols, a.cols * parts.count},
               [=](std::int64_t column) {
                 int total = 0;
                 for (std::int64_t part = 0; part < parts.count; ++part)
                   total += std::exchange(parts.numbers[part * parts.stride + column], +total);
                 offsets[column] = total;
               });
  counts_to_offsets<Device>(space, offsets, a.cols);
  parts.each("KokkosSparse::multigrid::transpose[list]", space, [&](int first, int last, int* places) {
    for (int row = first; row < last; ++row) {
      for (std::int64_t k = a.begin(row), end = a.end(row); k < end; ++k)
        columns[offsets[a.columns[k]] + places[a.columns[k]]++] = row;
    }
  });
  return {a.cols, a.rows, a.entries, offsets, columns};
}

/// Reads `a` in order, and appends each block to its row of the transpose.
template <class Device, class Value>
void scatter_transpose(Workspace<Device>& work, const BlockMatrix<Value>& a,
                       const BlockMatrix<Value>& transpose, Value* values) {
  const ArenaScope scope(work.arena);
  TransposeParts(work, a).each(
      "KokkosSparse::multigrid::transpose[values]", work.space, [&](int first, int last, int* places) {
        for (int column = 0; column < a.cols; ++column)
          places[column] = first > 0 ? transpose.place_of(column, first) : 0;
        for (auto k = a.begin(first), end = a.is_scalar() ? a.begin(last) : k; k < end; ++k)
          values[transpose.begin(a.columns[k]) + places[a.columns[k]]++] = conjugate(a.values[k]);
        for (int node = first; node < last && !a.is_scalar(); ++node) {
          for (int k = 0; k < a.length(node); ++k) {
            const int column = a.columns[a.begin(node) + k];
            transpose_block(a, node, k, transpose, column, places[column]++, values);
          }
        }
      });
}

}  // namespace ksparse::detail
