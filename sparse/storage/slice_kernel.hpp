#pragma once

// The kernel that products, sweeps and the fused CG share: it walks the slices of a stage and hands each to
// an "update", which calls for the row sums and decides what becomes of them.

#include <ksparse/storage/row_sums.hpp>

namespace ksparse::detail {

/// Several vectors go through a slice this many at a time.
inline constexpr int vectors_at_once = 8;

template <class Stored, class Scalar>
struct SegmentKernel {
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
  int step;  // its place in the task, in the direction of travel
  std::int64_t first_vector;
};

enum class Travel { forward, backward };

/// How a GPU spends its registers: on many warps, or on many loads in flight in each of a few.
enum class Shape { many_warps, balanced, few_warps };

template <int Width, Shape Use, class Stored, class Scalar, class Update>
struct SliceKernel {
  static constexpr int batch = (Width > 2 ? 1 : 4) << static_cast<int>(Use);
  static constexpr int resident_warps = sizeof(Scalar) > 8 || Use == Shape::few_warps ? 16
                                        : Use == Shape::balanced ? (Width == 1 ? 32 : 24)
                                                                 : (Width == 1 ? 48 : 32);

  SlicedValues<Stored> a;
  Operand<Scalar> x;
  Update update;
  Stage stage;
  const int* task_starts;
  Travel travel;
  int groups;  // of Width vectors
  bool fetches_early;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const auto task = static_cast<int>(Width <= 2 ? item : item / groups);
    const std::int64_t first_vector = Width <= 2 ? 0 : item % groups * Width;
    int first = stage.first_slice + task * stage.depth;
    int depth = stage.depth;
    if (depth == 0) {
      first = task_starts[stage.first_task + task];
      depth = task_starts[stage.first_task + task + 1] - first;
    }
    for (int step = 0; step < depth; ++step) {
      const int index = first + (travel == Travel::forward ? step : depth - 1 - step);
      const Visit visit{a.slices[index], index, step, first_vector};
      const SliceReader<Lanes, batch, Stored> reader(lanes, a, visit.slice);
      if (fetches_early) reader.fetch_early();
      if (step == 0) lanes.await_earlier_kernels();
      update.template apply<Width>(
          lanes, visit, [&](PerLane<Lanes, Scalar>(&sums)[Width]) { reader.sum(x, first_vector, sums); });
      lanes.meet();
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
  const std::int64_t items = std::int64_t{stage.tasks} * groups;
  const double positions = greater(slicing.positions, 1);
  const auto launch = [&](auto shape, bool fetches_early) {
    using Kernel = SliceKernel<Width, decltype(shape)::value, Stored, Scalar, Update>;
    sequence.launch(items,
                    Kernel{a.for_kernels(), x, update, stage, slicing.task_starts.data(), travel, groups,
                           (bool)knob("EARLY", fetches_early)},
                    share * stage.positions / positions);
  };
  constexpr std::int64_t gpu_warps = 4400;  // about what a large GPU holds at once in the balanced shape
  if constexpr (is_gpu<Device> && !is_complex<Scalar> && is_tuned<Update>) {
    // A triangle's rows grow in the direction of travel, from nothing to twice the mean.
    const double middle = (stage.first_position + stage.positions / 2.0) / positions;
    const double row_length =
        2 * (travel == Travel::forward ? middle : 1 - middle) * a.values.size() / positions;
    const int v = knob("V", row_length < knob("SHORT", 8)                      ? 0
                            : items <= knob("FEW", 2200) || stage.segments > 0 ? 2
                                                                               : 1);
    if (v == 0) return launch(std::integral_constant<Shape, Shape::many_warps>(), true);
    if (v == 2) return launch(std::integral_constant<Shape, Shape::few_warps>(), true);
  }
  const bool listed = 2 * a.pattern.summary.shared_offsets < a.pattern.summary.entries();
  launch(std::integral_constant<Shape, is_complex<Scalar> ? Shape::many_warps : Shape::balanced>(),
         items <= gpu_warps || (listed && stage.positions == slicing.positions));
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
