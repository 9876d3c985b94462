#pragma once

// The kernel that products, sweeps and the fused CG share: it walks the slices of a stage and hands each to
// an "update", which calls for the row sums and decides what becomes of them.

#include <ksparse/storage/row_sums.hpp>
#include <ksparse/storage/stage_shape.hpp>

namespace ksparse::detail {

template <int Value>
using Int = std::integral_constant<int, Value>;

/// Several vectors go through a slice this many at a time.
inline constexpr int vectors_at_once = 8;

template <class Stored, class Scalar>
struct SegmentKernel {
  using NoTurn = void;

  SlicedValues<Stored> a;
  Operand<Scalar> x;
  int first_segment;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const Segment segment = a.segments[first_segment + item];
    const Stored* values = a.values + segment.slot;
    const Word* columns = a.words + segment.word;
    lanes.await_earlier_kernels();
    for (std::int64_t j = 0; j < x.count; ++j) {
      const Scalar* vector = x.vector(j);
      const auto sum = sum_over<Scalar>(lanes, 0, segment.slots, [&](std::int64_t k) {
        return convert<Scalar>(values[k]) * vector[columns[k]];
      });
      if (lanes.leads()) x.segment_sums[(first_segment + item) * x.count + j] = sum;
    }
  }
};

/// The slice that an update works on.
struct Visit {
  Slice slice;
  int index;

  std::int64_t first_vector;
};

/// A row's new x is base - factor sum.
template <class Scalar>
struct Affine {
  Scalar base;
  Scalar factor;
};

/// How many of the vectors that an update multiplies are complete before its sweep begins.
template <class Update, class = void>
inline constexpr int known_vectors = 0;
template <class Update>
inline constexpr int known_vectors<Update, std::void_t<decltype(Update::known_vectors)>> =
    Update::known_vectors;

/// What an update sees of a slice.
template <int Width, class Lanes, class Reader, class Scalar>
struct SliceSums {
  /// Whether the update should load its own vectors before it calls for the sums, or only `expect` them.
  static constexpr bool reads_early = false;

  const Lanes& lanes;
  const Reader& reader;
  const Operand<Scalar>& x;
  const Visit& visit;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(PerLane<Lanes, Scalar> (&sums)[Width]) const {
    reader.sum(x, visit.first_vector, sums);
  }

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void expect(const T* values, std::int64_t first) const {
    lanes.expect(values, first);
  }

  /// A sweep calls this on the sums of the vector that it renews, with formula(lane) giving an Affine. It
  /// adds what the slice's rows owe to each other, which is nothing in this storage.
  template <class Formula>
  KOKKOS_FORCEINLINE_FUNCTION void settle(PerLane<Lanes, Scalar>&, Formula) const {}
};

/// Whether the sums of a known vector and a renewed one are made in one call, `sweep`.
template <class RowSums>
inline constexpr bool sweeps_while_summing = false;

/// A slice's part of a vector that is needed after the row sums: loaded now, or asked for.
template <class Lanes, class RowSums, class T>
class Input {
 public:
  KOKKOS_FORCEINLINE_FUNCTION Input(const Lanes& lanes, const RowSums& row_sums, const Slice& slice,
                                    const T* vector)
      : data_(vector + slice.first) {
    if constexpr (RowSums::reads_early) {
      lanes.each(slice.lanes, [&](int lane) { held_ = data_[lane]; });
    } else {
      row_sums.expect(vector, slice.first);
    }
  }
  KOKKOS_FORCEINLINE_FUNCTION T operator[](int lane) const {
    return RowSums::reads_early ? held_ : data_[lane];
  }

 private:
  const T* data_;
  T held_{};  // a lane that reads early is a thread of its own
};

template <class Scalar>
struct ProductUpdate;

template <int Width, Shape Use, class Stored, class Scalar, class Update>
struct SliceKernel {
  static constexpr int batch = (Width > 2 ? 1 : 4) << static_cast<int>(Use);
  static constexpr int resident_warps = is_complex<Scalar>        ? 16
                                        : Use == Shape::few_warps ? (Width == 2 ? 12 : 16)
                                        : Use == Shape::balanced  ? (Width == 1 ? 32 : 24)
                                                                  : (Width == 1 ? 48 : 32);

  SlicedValues<Stored> a;
  Operand<Scalar> x;
  Update update;
  Stage stage;
  const int* task_starts;
  const Stage* tile_stages;
  const int* tile_starts;
  Travel travel;
  int groups;  // of Width vectors
  bool fetches_early;

  KOKKOS_FORCEINLINE_FUNCTION int in_turn(int step, int count) const {
    return travel == Travel::forward ? step : count - 1 - step;
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void run_task(const Lanes& lanes, const Stage& own, int task,
                                            std::int64_t first_vector) const {
    int first = own.first_slice + task * own.depth;
    int depth = own.depth;
    if (depth == 0) {
      first = task_starts[own.first_task + task];
      depth = task_starts[own.first_task + task + 1] - first;
    }
    for (int step = 0; step < depth; ++step) {
      const int index = first + in_turn(step, depth);
      const Visit visit{a.slices[index], index, first_vector};
      // A product needs each part of x only briefly, and a small matrix may then be there for the next one.
      using Reader =
          SliceReader<Lanes, batch, Width == 1 && std::is_same_v<Update, ProductUpdate<Scalar>>, Stored>;
      const Reader reader(lanes, a, visit.slice);
      if (fetches_early) reader.fetch_early();
      if (step == 0) lanes.await_earlier_kernels();
      update.template apply<Width>(lanes, visit,
                                   SliceSums<Width, Lanes, Reader, Scalar>{lanes, reader, x, visit});
      lanes.meet();
    }
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const auto task = static_cast<int>(Width <= 2 ? item : item / groups);
    const std::int64_t first_vector = Width <= 2 ? 0 : item % groups * Width;
    if constexpr (std::is_same_v<Lanes, SimdLanes>) {
      const bool tiled = stage.depth == Stage::tiled;
      const int* starts = tiled ? tile_starts + stage.first_task + task : nullptr;
      const int colours = tiled ? starts[1] - starts[0] : 1;
      for (int c = 0; c < colours; ++c) {
        const Stage& own = tiled ? tile_stages[starts[0] + in_turn(c, colours)] : stage;
        for (int t = tiled ? 0 : task; t < (tiled ? own.tasks : task + 1); ++t)
          run_task(lanes, own, t, first_vector);
      }
    } else {
      run_task(lanes, stage, task, first_vector);
    }
  }
};

/// Whether an update is worth compiling in every shape.
template <class Update, class = void>
inline constexpr bool is_tuned = true;
template <class Update>
inline constexpr bool is_tuned<Update, typename Update::OneShape> = false;

/// Adds a stage to a sequence. `Width` is the number of vectors if that is 1 or 2, or else vectors_at_once.
template <int Width, class Sequence, class Stored, class Device, class Scalar, class Update>
void launch_stage(Sequence& sequence, const SlicedMatrix<Stored, Device>& a, const Slicing<Device>& slicing,
                  const Stage& stage, Travel travel, const Operand<Scalar>& x, const Update& update,
                  double share = 1) {
  if (x.data != nullptr) {
    sequence.launch(stage.segments, SegmentKernel<Stored, Scalar>{a.for_kernels(), x, stage.first_segment});
  }
  const auto groups = static_cast<int>(divide_up(x.count, Width));
  const StageShape choice = choose_shape(a.pattern.summary, slicing.positions, stage, travel, Width);
  const auto launch = [&](auto shape) {
    using Kernel = SliceKernel<Width, decltype(shape)::value, Stored, Scalar, Update>;
    sequence.launch(
        std::int64_t{stage.tasks} * groups,
        Kernel{a.for_kernels(), x, update, stage, slicing.task_starts.data(), slicing.tile_stages.data(),
               slicing.tile_starts.data(), travel, groups, choice.fetches_early},
        share * stage.positions / greater(slicing.positions, 1));
  };
  if constexpr (is_gpu<Device> && !is_complex<Scalar> && is_tuned<Update>) {
    if (choice.shape == Shape::balanced) return launch(std::integral_constant<Shape, Shape::balanced>());
    if (choice.shape == Shape::few_warps) return launch(std::integral_constant<Shape, Shape::few_warps>());
  }
  launch(std::integral_constant<Shape, Shape::many_warps>());
}

/// launch_stage for any number of vectors.
template <class Sequence, class Stored, class Device, class Scalar, class Update>
void launch_stage(Sequence& sequence, const SlicedMatrix<Stored, Device>& a, const Slicing<Device>& slicing,
                  const Stage& stage, Travel travel, const Operand<Scalar>& x, const Update& update,
                  double share = 1) {
  if (x.count == 1) {
    launch_stage<1>(sequence, a, slicing, stage, travel, x, update, share);
  } else {
    launch_stage<vectors_at_once>(sequence, a, slicing, stage, travel, x, update, share);
  }
}

}  // namespace ksparse::detail
