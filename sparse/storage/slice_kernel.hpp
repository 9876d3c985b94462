#pragma once

// The kernel that products, sweeps and the fused CG share: it walks the slices of a stage and hands each to
// an "update", which calls for the row sums and decides what becomes of them.

#include <ksparse/storage/row_sums.hpp>

namespace ksparse::detail {

/// Several vectors go through a slice this many at a time.
inline constexpr int vectors_at_once = 4;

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

template <int Width, class Stored, class Scalar, class Update>
struct SliceKernel {
  static constexpr int resident_blocks = sizeof(Scalar) > 8 ? 4 : Width == 1 ? KS_BLOCKS : Width == 2 ? 8 : 6;

  SlicedValues<Stored> a;
  Operand<Scalar> x;
  Update update;
  Stage stage;
  const int* task_starts;
  Travel travel;
  int groups;  // of Width vectors
  int knob_;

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
      if (knob_ & 1) fetch_early(lanes, a, visit.slice);
      if (step == 0) lanes.await_earlier_kernels();
      update.template apply<Width>(lanes, visit, [&](PerLane<Lanes, Scalar>(&sums)[Width]) {
        row_sums<Width>(lanes, a, visit.slice, x, first_vector, sums);
      });
      lanes.meet();
    }
  }
};

/// Adds a stage to a sequence. `Width` is the number of vectors if that is 1 or 2, or else vectors_at_once.
template <int Width, class Sequence, class Stored, class Device, class Scalar, class Update>
void launch_stage(Sequence& sequence, const SlicedMatrix<Stored, Device>& a, const Slicing<Device>& slicing,
                  const Stage& stage, Travel travel, const Operand<Scalar>& x, const Update& update,
                  double share = 1) {
  if (x.data != nullptr) {
    sequence.launch(stage.segments, SegmentKernel<Stored, Scalar>{a.for_kernels(), x, stage.first_segment});
  }
  const auto groups = static_cast<int>(divide_up(x.count, Width));
  sequence.launch(std::int64_t{stage.tasks} * groups,
                  SliceKernel<Width, Stored, Scalar, Update>{a.for_kernels(), x, update, stage,
                                                             slicing.task_starts.data(), travel, groups,
                                                             (int)knob("KS_EARLY", 1)},
                  share * stage.positions / greater(slicing.positions, 1));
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
