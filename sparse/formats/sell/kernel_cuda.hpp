#pragma once

// Products and triangular solves in SELL on CUDA, with a warp for each task.

#include <ksparse/formats/product.hpp>
#include <ksparse/formats/selection.hpp>
#include <ksparse/formats/sell/segments.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

/// The sum of a lane's segments. A row with many of them gets the help of the whole warp.
template <class Scalar>
__device__ Scalar long_row_sum(const WarpLanes& lanes, int begin, int end, const Scalar* segment_sums,
                               std::int64_t stride) {
  constexpr int few = 8;
  Scalar sum = Scalar();
  for (int s = begin; s < end && end - begin <= few; ++s) sum += segment_sums[s * stride];
  for (unsigned many = __ballot_sync(WarpLanes::all, end - begin > few); many != 0; many &= many - 1) {
    const int owner = __ffs(many) - 1;
    const Scalar total = sum_over<Scalar>(lanes, __shfl_sync(WarpLanes::all, begin, owner),
                                          __shfl_sync(WarpLanes::all, end, owner),
                                          [&](std::int64_t s) { return segment_sums[s * stride]; });
    if (lanes.lane == owner) sum = total;
  }
  return sum;
}

/// A slice, as apply_formula takes it. `Batch` steps issue all their loads before they use any. `Caches` lets
/// values with shared offsets stay in the caches.
template <int Batch, bool Caches, class Stored, class Scalar>
class WarpSellSlice {
  /// With long batches, the lanes load 32 steps at once and pass them round, which saves a wait in each
  /// batch.
  static constexpr bool holds_steps = Batch > 4;

 public:
  static constexpr bool reads_early = false;

  __device__ __forceinline__ WarpSellSlice(const WarpLanes& lanes, const SellView<Stored>& a,
                                           const Slice& slice, const Operand<Scalar>& x,
                                           std::int64_t first_vector)
      : lanes_(lanes),
        a_(a),
        slice_(slice),
        x_(x),
        first_vector_(first_vector),
        held_(holds_steps && slice.form == Form::shared ? own_step(0) : int2{}) {}

  template <class T>
  __device__ __forceinline__ void prefetch(const T* inputs) const {
    lanes_.prefetch(inputs);
  }

  template <class Row>
  __device__ __forceinline__ void solve_within(WarpLanes::Values<Scalar>&, Row) const {}

  /// Starts fetching the slice before the previous kernel has ended.
  __device__ __forceinline__ void fetch_early() const {
    constexpr int line = 128;
    const int word_bytes = slice_.form == Form::shared
                               ? slice_.width * static_cast<int>(sizeof(SharedOffset))
                               : lane_count + slice_.slots * (slice_.form == Form::narrow ? 2 : 4);
    const auto fetch = [&](const void* address, int bytes) {
      if (lanes_.lane * line >= bytes) return;
      prefetch_line_to_l2(static_cast<const char*>(address) + lanes_.lane * line);
    };
    fetch(a_.values + slice_.slot, slice_.slots * static_cast<int>(sizeof(Stored)));
    fetch(a_.words + slice_.word, word_bytes);
  }

  template <int Width>
  __device__ __forceinline__ void sum(WarpLanes::Values<Scalar> (&sums)[Width]) const {
    const Operand<Scalar>& x = x_;
    const std::int64_t first_vector = first_vector_;
#pragma unroll
    for (int w = 0; w < Width; ++w) sums[w].own = Scalar();
    if (x.data == nullptr) return;
    const int vectors =
        Width <= 2 ? Width : static_cast<int>(lesser<std::int64_t>(Width, x.count - first_vector));
    if (slice_.has_long_rows) {
      const int* starts = a_.segment_starts + slice_.first + lanes_.lane;
      const bool present = lanes_.lane < slice_.lanes;
#pragma unroll 1
      for (int w = 0; w < vectors; ++w) {
        const Scalar sum = long_row_sum(lanes_, present ? starts[0] : 0, present ? starts[1] : 0,
                                        x.segment_sums + first_vector + w, x.count);
#pragma unroll
        for (int own = 0; own < Width; ++own) sums[own].own = own == w ? sum : sums[own].own;
      }
    }
    const Scalar* first = x.vector(first_vector);
    if (slice_.form == Form::shared) {
      add_shared(first + slice_.first + lanes_.lane, x.stride, vectors, sums);
    } else if (slice_.form == Form::narrow) {
      add_listed<std::uint16_t>(first + slice_.base, x.stride, vectors, sums);
    } else {
      add_listed<Word>(first, x.stride, vectors, sums);
    }
  }

 private:
  /// Steps as offset and mask.
  __device__ __forceinline__ int2 step(int k) const {
    return k < slice_.width ? __ldg(reinterpret_cast<const int2*>(a_.steps(slice_)) + k) : int2{0, 0};
  }
  __device__ __forceinline__ int2 own_step(int start) const { return step(start + lanes_.lane); }

  template <int Width>
  static __device__ __forceinline__ void gather(bool present, const Scalar* x, std::int64_t stride,
                                                int vectors, Scalar (&loaded)[Width]) {
#pragma unroll
    for (int w = 0; w < Width; ++w) {
      loaded[w] = present && w < vectors ? *x : Scalar();
      x = Width > 2 ? pinned(x + stride) : x + stride;
    }
  }

  template <int Width>
  static __device__ __forceinline__ void add(const Stored (&value)[Batch], const Scalar (&x)[Batch][Width],
                                             WarpLanes::Values<Scalar> (&sums)[Width]) {
#pragma unroll
    for (int k = 0; k < Batch; ++k) {
#pragma unroll
      for (int w = 0; w < Width; ++w) sums[w].own += convert<Scalar>(value[k]) * x[k][w];
    }
  }

  template <int Width>
  __device__ __forceinline__ void add_shared(const Scalar* x, std::int64_t stride, int vectors,
                                             WarpLanes::Values<Scalar> (&sums)[Width]) const {
    const Stored* values = a_.values + slice_.slot + lanes_.lane;
    const unsigned own_bit = 1U << lanes_.lane;
    int2 held = held_;
#pragma unroll 1
    for (int start = 0; start < slice_.width; start += Batch, values += Batch * lane_count) {
      Stored value[Batch];
      Scalar loaded[Batch][Width];
#pragma unroll
      for (int k = 0; k < Batch; ++k)
        value[k] = start + k >= slice_.width ? Stored()
                   : Caches                  ? read_only(values + k * lane_count)
                                             : load_once(values + k * lane_count);
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        const int2 own = holds_steps ? int2{__shfl_sync(WarpLanes::all, held.x, start + k),
                                            __shfl_sync(WarpLanes::all, held.y, start + k)}
                                     : step(start + k);
        gather((own.y & own_bit) != 0, x + own.x, stride, vectors, loaded[k]);
      }
      if (holds_steps && (start + Batch) % lane_count == 0) held = own_step(start + Batch);
      add(value, loaded, sums);
    }
  }

  template <class Column, int Width>
  __device__ __forceinline__ void add_listed(const Scalar* x, std::int64_t stride, int vectors,
                                             WarpLanes::Values<Scalar> (&sums)[Width]) const {
    const Stored* values = a_.values + slice_.slot;
    const Column* columns = a_.template columns<Column>(slice_);
    const int length = __ldg(a_.header(slice_) + lanes_.lane);
    WarpCursor cursor(lanes_.lane);
#pragma unroll 1
    for (int start = 0; start < slice_.width; start += Batch) {
      Stored value[Batch];
      int column[Batch];
      Scalar loaded[Batch][Width];
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        const int slot = cursor.next(start + k < length);
        column[k] = start + k < length ? load_once(columns + slot) : 0;
        value[k] = start + k < length ? load_once(values + slot) : Stored();
      }
#pragma unroll
      for (int k = 0; k < Batch; ++k) gather(start + k < length, x + column[k], stride, vectors, loaded[k]);
      add(value, loaded, sums);
    }
  }

  const WarpLanes& lanes_;
  const SellView<Stored>& a_;
  const Slice& slice_;
  const Operand<Scalar>& x_;
  std::int64_t first_vector_;
  int2 held_;
};

/// How registers are spent: on many warps, or on many loads in flight in each of a few. It changes no result.
enum class Shape { many_warps, balanced, few_warps };

template <int Width, Shape Use, class Stored, class Scalar, class Formula>
struct WarpSellKernel {
  static constexpr int batch = (Width > 2 ? 1 : 4) << static_cast<int>(Use);
  static constexpr int resident_warps = is_complex<Scalar>        ? 16
                                        : Use == Shape::few_warps ? (Width == 2 ? 12 : 16)
                                        : Use == Shape::balanced  ? (Width == 1 ? 32 : 24)
                                                                  : (Width == 1 ? 48 : 32);
  // A product needs each part of x only briefly, and a small matrix may then be there for the next one.
  static constexpr bool caches = Width == 1 && std::is_same_v<Formula, Product<Scalar>>;

  SellView<Stored> a;
  Operand<Scalar> x;
  Formula formula;
  Stage stage;
  const int* task_starts;
  int groups;  // of Width vectors
  bool backward;
  bool fetches_early;  // into the L2 cache, which pays where latency counts and costs where bandwidth does

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    const Span slices = stage.slices_of(static_cast<int>(Width <= 2 ? item : item / groups), task_starts);
    const std::int64_t first_vector = Width <= 2 ? 0 : item % groups * Width;
    for (int step = 0; step < slices.count; ++step) {
      const int index = slices.first + (backward ? slices.count - 1 - step : step);
      const Slice slice = a.slices[index];
      const WarpSellSlice<batch, caches, Stored, Scalar> rows(lanes, a, slice, x, first_vector);
      if (fetches_early) rows.fetch_early();
      if (step == 0) lanes.await_previous_kernel();
      apply_formula<Width>(lanes, formula, {index, {slice.first, slice.lanes}, first_vector, x.count}, rows);
      lanes.sync();
    }
  }
};

/// A stage's shape, and whether it fetches early.
inline std::pair<Shape, bool> choose_shape(CudaSequence& sequence, const StorageSummary& storage,
                                           int positions, const Stage& stage, bool backward, int width) {
  const double mean_row = static_cast<double>(storage.entries()) / greater(positions, 1);
  if (stage.positions == positions && stage.depth == 1) {
    return {mean_row < CudaConstants::short_row || width > 2 ? Shape::many_warps : Shape::balanced,
            2 * storage.narrow_columns > storage.entries()};
  }
  if (stage.segments > 0) return {Shape::few_warps, true};  // a few rows set the time
  // A triangle's rows grow in the direction of the sweep, from nothing to twice the mean.
  const double middle = (stage.first_position + stage.positions / 2.0) / greater(positions, 1);
  if (2 * mean_row * (backward ? 1 - middle : middle) < CudaConstants::short_row)
    return {Shape::many_warps, true};
  const bool is_one_wave = stage.tasks <= sequence.warps_on_device(CudaConstants::warps_in_one_wave);
  return {is_one_wave ? Shape::few_warps : Shape::balanced, is_one_wave};
}

template <int Width, class Stored, class Device, class Scalar, class Formula>
void launch_sell_stage(CudaSequence& sequence, const SellMatrix<Stored, Device>& a,
                       const Schedule<Device>& schedule, const Stage& stage, bool backward,
                       const Operand<Scalar>& x, const Formula& formula) {
  const auto groups = static_cast<int>(divide_up(x.count, Width));
  const auto choice = choose_shape(sequence, a.pattern.summary, schedule.size, stage, backward, Width);
  const auto launch = [&](auto shape) {
    sequence.launch(std::int64_t{stage.tasks} * groups,
                    WarpSellKernel<Width, decltype(shape)::value, Stored, Scalar, Formula>{
                        a.for_kernels(), x, formula, stage, schedule.task_starts.data(), groups, backward,
                        choice.second});
  };
  if constexpr (!is_complex<Scalar> && !Formula::by_blocks) {
    if (choice.first == Shape::balanced) return launch(std::integral_constant<Shape, Shape::balanced>());
    if (choice.first == Shape::few_warps) return launch(std::integral_constant<Shape, Shape::few_warps>());
  }
  launch(std::integral_constant<Shape, Shape::many_warps>());
}

template <class Stored, class Device, class Scalar, class Formula>
void launch_sell(CudaSequence& sequence, const SellMatrix<Stored, Device>& a,
                 const Schedule<Device>& schedule, Pass pass, const Operand<Scalar>& x,
                 const Formula& formula) {
  pass.each_stage(schedule, [&](const Stage& stage) {
    launch_segments(sequence, a.for_kernels(), stage, x);
    with_width<Formula>(x.count, [&](auto width) {
      launch_sell_stage<decltype(width)::value>(sequence, a, schedule, stage, pass.is_backward(), x, formula);
    });
  });
}

}  // namespace ksparse::detail
#endif
