#pragma once

// Products of block matrices with one vector, each fused with the update that follows it. Transfers and
// Chebyshev steps use them: a plan's set-up would cost more than it saves on a level.

#include <ksparse/multigrid/block_matrix.hpp>
#include <ksparse/support/pattern.hpp>

namespace ksparse::detail {

///   out = own out + keep x + scale inverse (b - sum)
///
/// A zero factor leaves its vector unread. A null b is zero, and a null inverse is one.
template <class Value>
struct RowUpdate {
  Value* out;
  double scale = -1;
  const Value* b = nullptr;
  double own = 0;
  const int* positions = nullptr;  // of the rows in `out`, or null
  const Value* inverse = nullptr;
  double keep = 0;
  const Value* x = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row, const Value& sum) const {
    Value result = scale * (b != nullptr ? b[row] - sum : -sum);
    if (inverse != nullptr) result *= inverse[row];
    if (keep != 0) result += keep * x[row];
    Value& target = out[mapped(positions, row)];
    target = own != 0 ? own * target + result : result;
  }

  Work work(std::int64_t rows) const {
    const int vectors = 1 + (b != nullptr) + (own != 0) + (inverse != nullptr) + (keep != 0);
    return {static_cast<double>(rows * vectors * sizeof(Value)), 2.0 * static_cast<double>(rows * vectors)};
  }
};

/// The update alone, on sums that are given, or zero if null.
template <class Space, class Value>
KSPARSE_HAS_LAMBDA void update_rows(const std::string& label, const Space& space, std::int64_t rows,
                                    const Value* sums, const RowUpdate<Value>& update) {
  for_each_row(
      label, space, {rows, rows},
      KOKKOS_LAMBDA(std::int64_t row) { update(row, sums != nullptr ? sums[row] : Value()); },
      update.work(rows));
}

template <int Width, class Stored, class Value>
struct MultiplyBlocks {
  static constexpr int resident_warps = is_complex<Value> || Width == 0 ? 32 : 48;

  BlockMatrix<Stored> a;
  const Value* x;
  RowUpdate<Value> update;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t row) const {
    const int width = fixed_or<Width>(a.width);
    const NodeRow at(row, a.height);
    const int* columns = a.columns + a.begin(at.node);
    const Stored* values = a.row(at.node, at.within);
    const int length = a.length(at.node);
    Value sum{};
    if constexpr (std::is_same_v<Lanes, SubWarp>) {
      // Neighbouring lanes take neighbouring scalars, so that they share the cache lines of x too. Each loads
      // a few at once, and the row's last stands in for those past its end.
      constexpr int batch = 4;
      const int count = length * width;
      for (int first = lanes.rank; first < count; first += batch * lanes.size) {
        Value terms[batch];
        KSPARSE_UNROLL
        for (int b = 0; b < batch; ++b) {
          const unsigned k = lesser(first + b * lanes.size, count - 1);
          terms[b] = convert<Value>(values[k]) * x[std::int64_t{columns[k / width]} * width + k % width];
        }
        KSPARSE_UNROLL
        for (int b = 0; b < batch; ++b) sum += first + b * lanes.size < count ? terms[b] : Value();
      }
    } else {
      for (int k = 0; k < length; ++k, values += width) {
        const Value* part = x + std::int64_t{columns[k]} * width;
        Value term = convert<Value>(values[0]) * part[0];
        for (int j = 1; j < width; ++j) term += convert<Value>(values[j]) * part[j];
        sum += term;
      }
    }
    sum = lanes.sum(sum);
    if (lanes.leads()) update(row, sum);
  }
};

/// A CPU's rows [first, last) of a real matrix without blocks.
template <class Stored>
void multiply_scalar_rows(const BlockMatrix<Stored>& a, const double* x, const RowUpdate<double>& update,
                          int first, int last);

/// Calls update(row, sum) with each row's sum of A x.
template <class Space, class Stored, class Value>
void multiply_blocks(const std::string& label, const Space& space, const BlockMatrix<Stored>& a,
                     const Value* x, const RowUpdate<Value>& update) {
  const auto bytes = a.point_entries() * sizeof(Stored) + a.entries * sizeof(int) +
                     a.rows * sizeof(std::int64_t) + a.cols * sizeof(Value) * a.width;
  const Work work = matrix_work<Stored>(bytes, a.point_entries(), 1) + update.work(a.point_rows());
  if constexpr (is_host<Space> && !is_complex<Value>) {
    if (a.is_scalar()) {
      const std::int64_t runs = divide_up(a.rows + a.entries, HostConstants::entries_per_item);
      const auto start = [&](std::int64_t run) { return static_cast<int>(a.rows * run / runs); };
      return launch_on_lanes(
          label, space, runs,
          [&](const SimdLanes&, std::int64_t run) {
            multiply_scalar_rows(a, x, update, start(run), start(run + 1));
          },
          work);
    }
  }
  const auto launch = [&](auto width) {
    share_each_row(label, space, {a.point_rows(), a.point_entries()},
                   MultiplyBlocks<decltype(width)::value, Stored, Value>{a, x, update}, work);
  };
  if (a.width == 1) return launch(Int<1>());
  if constexpr (!is_complex<Value>) {
    if (a.width == 3) return launch(Int<3>());
    if (a.width == 6) return launch(Int<6>());
  }
  launch(Int<0>());
}

/// A matrix that a level keeps: its own values, in either precision, on a borrowed pattern.
template <class Value>
class StoredMatrix {
  using Single = SingleOf<Value>;

 public:
  StoredMatrix() = default;

  template <class Device>
  StoredMatrix(const SpaceOf<Device>& space, Arena<Device>& arena, const BlockMatrix<Value>& a,
               bool is_single)
      : pattern_(a), height_(a.height), width_(a.width) {
    if (is_single) {
      singles_ = arena.template take<Single>(space, a.point_entries());
    } else {
      values_ = arena.template take<Value>(space, a.point_entries());
    }
    copy_values(space, a.values);
  }

  template <class Space>
  void copy_values(const Space& space, const Value* values) {
    const std::int64_t count = pattern_.entries * height_ * width_;
    singles_ != nullptr ? copy_elements(space, singles_, values, count)
                        : copy_elements(space, values_, values, count);
  }

  template <class Space>
  void multiply(const std::string& label, const Space& space, const Value* x,
                const RowUpdate<Value>& update) const {
    singles_ != nullptr
        ? multiply_blocks(label, space, BlockMatrix<Single>{pattern_, height_, width_, singles_}, x, update)
        : multiply_blocks(label, space, BlockMatrix<Value>{pattern_, height_, width_, values_}, x, update);
  }

 private:
  BlockPattern pattern_;
  int height_ = 1;
  int width_ = 1;
  Single* singles_ = nullptr;
  Value* values_ = nullptr;
};

}  // namespace ksparse::detail
