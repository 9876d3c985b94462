#pragma once

// The kernel that walks a run of slices in stripes, and hands each to an update as SliceKernel does. This is
// the CPU's form, and stripe_kernel_cuda.hpp the GPU's.

#include <ksparse/storage/stripe_sums.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <ksparse/storage/stripe_kernel_cuda.hpp>
#endif

namespace ksparse::detail {

/// What an update sees of a slice; compare SliceSums.
template <int Width, int Known, class Stored, class Scalar>
struct StripeSums {
  using Sums = SimdLanes::Values<Scalar>;
  static constexpr bool reads_early = false;

  const StripePass<Stored, Scalar>& pass;
  const StripeSlice<Stored>& slice;
  const Visit& visit;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void expect(const T* values, std::int64_t first) const {
    prefetch_vector(values, first, pass.travel);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()([[maybe_unused]] Sums (&sums)[Width]) const {
#ifndef __CUDA_ARCH__
    const std::int64_t ahead = (pass.travel == Travel::forward ? 2 : -2) * pass.shape.slice_stride;
    for (int w = 0; w < Width && visit.first_vector + w < pass.x.count; ++w) {
      if (pass.x.data == nullptr) {
        sums[w] = {};
        continue;
      }
      simd_stripe_sums(slice, pass.settles && w >= Known ? slice.ranges.outer : slice.ranges.all,
                       w == 0 && visit.first_vector == 0 ? ahead : 0, pass.x.vector(visit.first_vector + w),
                       sums[w]);
    }
#endif
  }

  template <class Formula>
  KOKKOS_FORCEINLINE_FUNCTION void settle(Sums& sums, Formula formula) const {
    if (!pass.settles) return;
    Sums start;
    Sums factors;
    if (visit.slice.lanes < lane_count) start = factors = {};
    SimdLanes().each(visit.slice.lanes, [&](int lane) {
      const Affine<Scalar> row = formula(lane);
      start[lane] = row.base - row.factor * sums[lane];
      factors[lane] = row.factor;
    });
#ifndef __CUDA_ARCH__
    simd_settle(slice, start, factors, sums);
#endif
  }
};

template <int Width, class Stored, class Space, class Scalar, class Update>
void launch_stripes(Sequence<Space, false>& sequence, const StripePass<Stored, Scalar>& pass,
                    const StepLists& lists, const Stage& stage, const Update& update) {
  const StripeShape& shape = pass.shape;
  // Several vectors go one by one through as many slices as stay in a cache. Together they would be too many
  // streams.
  constexpr int cached_slots = 1 << 14;
  const int block = Width <= 2 ? stage.depth : greater(1, cached_slots / (shape.width * lane_count));
  const auto kernel = [&](const SimdLanes& lanes, std::int64_t item) {
    const int first = pass.first_slice + static_cast<int>(item) * pass.period;
    const int count = lesser(stage.depth, shape.slices() - first);
    auto own_pass = pass;
    auto own_update = update;
    for (int done = 0; done < count; done += block) {
      for (std::int64_t j = 0; j < (Width <= 2 ? 1 : pass.x.count); ++j) {
        if constexpr (Width > 2) own_pass.x.count = own_update.count = j + 1;
        for (int turn = done; turn < lesser(count, done + block); ++turn) {
          const int k = pass.travel == Travel::forward ? turn : count - 1 - turn;
          const Visit visit = pass.visit(first + k, j);
          const StripeSlice<Stored> slice{pass.values + visit.index * shape.slice_stride,
                                          lists.steps.data(),
                                          lists.slices[pass.first_slice + k],
                                          visit.slice.first,
                                          shape.rows,
                                          pass.travel};
          own_update.template apply<Width>(
              lanes, visit, StripeSums<Width, known_vectors<Update>, Stored, Scalar>{own_pass, slice, visit});
        }
      }
    }
  };
  sequence.launch(stage.tasks, kernel, static_cast<double>(stage.positions) / shape.rows);
}

}  // namespace ksparse::detail
