#pragma once

// Products and transposes of sparse matrices on CPUs, by Gustavson's method: each thread has an array as long
// as a row of the result. No result depends on which thread took a row.

#include <ksparse/multigrid/block_matrix.hpp>

#include <array>
#include <atomic>
#include <optional>

namespace ksparse::detail {

/// Deals runs of rows to threads that each have their own work arrays.
template <class Space>
class RowDealer {
 public:
  RowDealer(const Space& space, Load load)
      : space_(space),
        rows_(load.rows),
        runs_(lesser<std::int64_t>(HostConstants::chunks_per_launch,
                                   divide_up(load.entries + 1, HostConstants::entries_per_item / 4))),
        workers_(lesser<std::int64_t>(space.concurrency(), runs_)) {}

  std::int64_t runs() const { return runs_; }
  std::int64_t workers() const { return workers_; }
  int first_row(std::int64_t run) const { return static_cast<int>(rows_ * run / runs_); }

  /// Calls visit(worker, run) on each run.
  void deal(const std::string& label, const std::function<void(std::int64_t, std::int64_t)>& visit) const {
    std::atomic<std::int64_t> next{0};
    launch_on_lanes(label, space_, workers_, [&](const auto&, std::int64_t worker) {
      for (std::int64_t run = next++; run < runs_; run = next++) visit(worker, run);
    });
  }

 private:
  const Space& space_;
  std::int64_t rows_;
  std::int64_t runs_;
  std::int64_t workers_;
};

/// Whether the rows of a product must have rising columns.
enum class Order { any, rising };

/// Lists the columns of a product's row, and returns their number. seen[column] is the last row that had it.
inline int list_product_row(const BlockPattern left, const BlockPattern right, int row, int* seen,
                            int* list) {
  int count = 0;
  for (std::int64_t k = left.begin(row), end = left.end(row); k < end; ++k) {
    const int middle = left.columns[k];
    for (std::int64_t e = right.begin(middle), last = right.end(middle); e < last; ++e) {
      const int column = list[count] = right.columns[e];
      count += std::exchange(seen[column], row) != row ? 1 : 0;
    }
  }
  return count;
}

/// The pattern of a product, or nothing if it has more than `most` entries.
template <class Device>
std::optional<BlockPattern> mark_patterns(Workspace<Device>& work, Arena<Device>& arena,
                                          const BlockPattern& left, const BlockPattern& right,
                                          std::int64_t most, Order order) {
  const RowDealer dealer(work.space, left.load());
  auto* offsets = arena.template take<std::int64_t>(work.space, left.rows + 1LL);
  std::vector<std::vector<int>> found(dealer.runs());
  std::vector<std::vector<int>> arrays(dealer.workers());
  std::atomic<std::int64_t> entries{0};
  std::atomic<bool> has_failed{false};
  dealer.deal("KokkosSparse::multigrid::product_pattern[count]", [&](std::int64_t worker, std::int64_t run) {
    try {
      arrays[worker].resize(2 * std::size_t(right.cols) + 1, -1);
      int* seen = arrays[worker].data();
      int* list = seen + right.cols;
      std::vector<int> own;
      own.reserve(left.entries / dealer.runs());
      for (int row = dealer.first_row(run), end = dealer.first_row(run + 1); row < end; ++row) {
        if (entries.load(std::memory_order_relaxed) > most) break;
        offsets[row] = list_product_row(left, right, row, seen, list);
        if (order == Order::rising) std::sort(list, list + offsets[row]);
        own.insert(own.end(), list, list + offsets[row]);
      }
      entries += static_cast<std::int64_t>(own.size());
      found[run] = std::move(own);
    } catch (const std::bad_alloc&) {  // which must not leave a parallel region
      has_failed = true;
    }
  });
  if (has_failed)
    out_of_memory("a multigrid's matrix product", 4.0 * static_cast<double>(entries + left.entries), "Host");
  if (entries > most) return std::nullopt;
  counts_to_offsets<Device>(work.space, offsets, left.rows);
  int* columns = arena.template take<int>(work.space, entries);
  dealer.deal("KokkosSparse::multigrid::product_pattern[list]", [&](std::int64_t, std::int64_t run) {
    std::copy(found[run].begin(), found[run].end(), columns + offsets[dealer.first_row(run)]);
  });
  return BlockPattern{left.rows, right.cols, entries, offsets, columns};
}

/// Rows [first, last) of a product, with blocks of Height x Inner and Inner x Width, or 0 for any.
/// `places` has room for a row of the result.
template <int Height, int Inner, int Width, class Value>
void scatter_rows(const BlockMatrix<Value> left, const BlockMatrix<Value> right, const BlockPattern product,
                  Value* values, int first, int last, int* places) {
  const int height = fixed_or<Height>(left.height);
  const int inner = fixed_or<Inner>(left.width);
  const int width = fixed_or<Width>(right.width);
  for (int node = first; node < last; ++node) {
    const int* columns = product.columns + product.begin(node);
    const std::int64_t out_stride = std::int64_t{product.length(node)} * width;
    Value* out = values + product.begin(node) * height * width;
    for (int k = 0, length = product.length(node); k < length; ++k) places[columns[k]] = k * width;
    std::fill_n(out, height * out_stride, Value());
    const std::int64_t a_stride = std::int64_t{left.length(node)} * inner;
    const Value* a = left.values + left.begin(node) * height * inner;
    for (std::int64_t k = left.begin(node), end = left.end(node); k < end; ++k, a += inner) {
      const int middle = left.columns[k];
      const std::int64_t b_stride = std::int64_t{right.length(middle)} * width;
      const Value* b = right.values + right.begin(middle) * inner * width;
      // Copies in registers, which no store can alias.
      Value factors[Height > 0 ? Height * Inner : 1];
      for (int i = 0; i < Height * Inner; ++i) factors[i] = a[i / inner * a_stride + i % inner];
      for (std::int64_t e = right.begin(middle), stop = right.end(middle); e < stop; ++e, b += width) {
        Value* target = out + places[right.columns[e]];
        Value block[Width > 0 ? Inner * Width : 1];
        for (int m = 0; m < Inner; ++m) std::copy_n(b + m * b_stride, Width, block + m * Width);
        for (int i = 0; i < height; ++i, target += out_stride) {
          for (int j = 0; j < width; ++j) {
            Value sum = target[j];
            for (int m = 0; m < inner; ++m) {
              sum += Height > 0 ? factors[i * inner + m] * block[m * width + j]
                                : a[i * a_stride + m] * b[m * b_stride + j];
            }
            target[j] = sum;
          }
        }
      }
    }
  }
}

template <class Device, class Value>
void scatter_values(Workspace<Device>& work, const BlockMatrix<Value>& left, const BlockMatrix<Value>& right,
                    const BlockPattern& product, Value* values) {
  const std::array shape{left.height, left.width, right.width};
  auto* kernel = shape == std::array{1, 1, 1} ? scatter_rows<1, 1, 1, Value> : scatter_rows<0, 0, 0, Value>;
  if constexpr (!is_complex<Value>) {  // elasticity, with and without its rotations
    if (shape == std::array{3, 3, 3}) kernel = scatter_rows<3, 3, 3, Value>;
    if (shape == std::array{3, 3, 6}) kernel = scatter_rows<3, 3, 6, Value>;
    if (shape == std::array{6, 3, 6}) kernel = scatter_rows<6, 3, 6, Value>;
    if (shape == std::array{6, 6, 6}) kernel = scatter_rows<6, 6, 6, Value>;
  }
  const RowDealer dealer(work.space, {left.rows, left.point_entries()});
  const ArenaScope scope(work.arena);
  const std::int64_t stride = work_stride(right.cols);
  int* places = work.template take<int>(dealer.workers() * stride);
  dealer.deal("KokkosSparse::multigrid::product_values", [&](std::int64_t worker, std::int64_t run) {
    kernel(left, right, product, values, dealer.first_row(run), dealer.first_row(run + 1),
           places + worker * stride);
  });
}

/// A counting sort, in which each thread has counts of its own for a run of the rows.
template <class Device>
BlockPattern transpose_by_counts(Workspace<Device>& work, Arena<Device>& arena, const BlockPattern& a) {
  const SpaceOf<Device>& space = work.space;
  auto* offsets = arena.template take<std::int64_t>(space, a.cols + 1LL);
  int* columns = arena.template take<int>(space, a.entries);
  const ArenaScope scope(work.arena);
  const std::int64_t parts = lesser(RowDealer(space, a.load()).workers(), 1 + a.entries / (a.cols + 1));
  const std::int64_t stride = work_stride(a.cols);
  int* counts = work.template take<int>(parts * stride);
  launch_on_lanes(
      "KokkosSparse::multigrid::transpose[count]", space, parts, [&](const auto&, std::int64_t part) {
        int* own = counts + part * stride;
        std::fill_n(own, a.cols, 0);
        std::for_each(a.columns + a.begin(a.rows * part / parts),
                      a.columns + a.begin(a.rows * (part + 1) / parts), [&](int column) { ++own[column]; });
      });
  for_each_row("KokkosSparse::multigrid::transpose[add]", space, {a.cols, a.cols * parts},
               [=](std::int64_t column) {
                 int total = 0;
                 for (std::int64_t part = 0; part < parts; ++part)
                   total += std::exchange(counts[part * stride + column], +total);
                 offsets[column] = total;
               });
  counts_to_offsets<Device>(space, offsets, a.cols);
  launch_on_lanes(
      "KokkosSparse::multigrid::transpose[list]", space, parts, [&](const auto&, std::int64_t part) {
        int* own = counts + part * stride;
        for (auto row = a.rows * part / parts, last = a.rows * (part + 1) / parts; row < last; ++row) {
          for (std::int64_t k = a.begin(row), end = a.end(row); k < end; ++k)
            columns[offsets[a.columns[k]] + own[a.columns[k]]++] = static_cast<int>(row);
        }
      });
  return {a.cols, a.rows, a.entries, offsets, columns};
}

}  // namespace ksparse::detail
