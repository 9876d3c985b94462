#pragma once

// The kernel that walks runs of slices in lists, and hands each to an update as SliceKernel does.

#include <ksparse/storage/list_sums.hpp>
#include <ksparse/storage/slice_kernel.hpp>

namespace ksparse::detail {

/// What an update sees of a slice; compare SliceSums. In a sweep, `settle` makes the whole sums, and writes
/// the rows' new x as it goes. So an update must have read their old x before.
template <int Width, class Stored, class Scalar>
struct ListSums {
  using Sums = SimdLanes::Values<Scalar>;
  static constexpr bool reads_early = false;

  const ListRows<Stored>& rows;
  const Operand<Scalar>& x;
  bool settles;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void expect(const T* values, std::int64_t first) const {
    prefetch_vector(values, first, rows.travel);
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(Sums (&sums)[1]) const {
    if (x.data == nullptr) sums[0] = {};
#ifndef __CUDA_ARCH__
    if (x.data != nullptr && !settles) list_sums(rows, x.data, sums[0]);
#endif
  }

  template <class Formula>
  KOKKOS_FORCEINLINE_FUNCTION void settle(Sums& sums, Formula formula) const {
    if constexpr (Width == 1) {
      if (settles) sweep(&sums, 0, formula);
    }
  }

  /// Renews the last vector. With two, its formula takes its own sum plus `weight` times the first one's.
  template <class Formula>
  KOKKOS_FORCEINLINE_FUNCTION void sweep([[maybe_unused]] Sums* sums, RealOf<Scalar> weight,
                                         Formula formula) const {
    Renewal<Scalar> renewal;
    renewal.weight = weight;
    SimdLanes().each(rows.count, [&](int lane) {
      const Affine<Scalar> row = formula(lane);
      renewal.bases[lane] = row.base;
      renewal.factors[lane] = row.factor;
    });
#ifndef __CUDA_ARCH__
    sweep_lists<Width>(rows, renewal, const_cast<Scalar*>(x.data), x.stride, sums);
#endif
  }
};

template <int Width, class Stored, class Scalar>
inline constexpr bool sweeps_while_summing<ListSums<Width, Stored, Scalar>> = true;

/// Adds a pass over the triangle behind `travel` to a sequence, for the runs of a stage. It renews one
/// vector.
template <int Width, class Sequence, class Stored, class Device, class Scalar, class Update>
void launch_lists(Sequence& sequence, const ListMatrix<Stored, Device>& a, const Stage& stage, Travel travel,
                  bool is_sweep, const Operand<Scalar>& x, const Update& update) {
  static_assert(Width == known_vectors<Update> + 1);
  const bool forward = travel == Travel::forward;
  const ListSlice* slices = forward ? a.lower.data() : a.upper.data();
  const auto kernel = [&](const SimdLanes& lanes, std::int64_t item) {
    const int first = a.runs[stage.first_task + item] * a.run_slices;
    const int depth = lesser(a.run_slices, static_cast<int>(a.lower.size()) - first);
    for (int turn = 0; turn < depth; ++turn) {
      Visit visit{{}, first + (forward ? turn : depth - 1 - turn), 0};
      visit.slice.first = visit.index * lane_count;
      visit.slice.lanes = static_cast<std::uint8_t>(lesser(+lane_count, a.rows - visit.slice.first));
      const ListSlice& slice = slices[visit.index];
      const ListRows<Stored> rows{a.values.data() + slice.slot,
                                  a.columns.data() + slice.slot,
                                  slice.lengths,
                                  visit.slice.first,
                                  visit.slice.lanes,
                                  travel};
      update.template apply<Width>(lanes, visit, ListSums<Width, Stored, Scalar>{rows, x, is_sweep});
    }
  };
  sequence.launch(stage.tasks, kernel, static_cast<double>(stage.positions) / a.rows);
}

}  // namespace ksparse::detail
