#pragma once

// Passes over sliced DIA on the host, with a thread for each block. kernel_cuda.hpp has them for CUDA.

#include <ksparse/formats/dia/kernel_cuda.hpp>

namespace ksparse::detail {

/// One slice of a triangle.
template <class Stored>
struct DiaSlice {
  const Stored* values;
  const DiaStep* steps;
  SliceSteps ranges;
  int first;  // row
  int rows;   // of the matrix
  bool forward;
  bool is_chain;
};

// These two are compiled with the library's instruction set.

/// `ahead` is the distance to the slots that should be fetched meanwhile, or 0.
template <class Stored, class Scalar>
void dia_row_sums(const DiaSlice<Stored>& a, StepRange range, std::int64_t ahead, const Scalar* x,
                  Sums<Scalar>& sums);

/// Adds the inner steps to `sums`. `x` is the solution without them, and each row's falls by its factor times
/// them.
template <class Stored, class Scalar>
void dia_solve_within(const DiaSlice<Stored>& a, const Sums<Scalar>& x, const Sums<Scalar>& factors,
                      Sums<Scalar>& sums);

/// A slice and one vector, or a known one and the one solved for, as apply_formula takes them.
template <class Stored, class Scalar>
struct HostDiaSlice {
  static constexpr bool reads_early = false;

  const DiaPass<Stored, Scalar>& pass;
  const DiaSlice<Stored>& slice;
  std::int64_t vector;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(const T* inputs) const {
    SimdLanes().prefetch(inputs + (pass.forward ? 1 : -1) * HostConstants::prefetch_rows);
  }

  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION void sum([[maybe_unused]] Sums<Scalar> (&sums)[Width]) const {
    if constexpr (in_host_pass) {
      const std::int64_t ahead = (pass.forward ? 2 : -2) * pass.shape.slice_stride;
      for (int w = 0; w < Width; ++w) {
        dia_row_sums(slice,
                     pass.x.data == nullptr                 ? StepRange{}
                     : pass.solves_within && w == Width - 1 ? slice.ranges.outer
                                                            : slice.ranges.all,
                     vector + w == 0 ? ahead : 0, pass.x.vector(vector + w), sums[w]);
      }
    }
  }

  template <class Row>
  KOKKOS_FORCEINLINE_FUNCTION void solve_within(Sums<Scalar>& sums, Row row_at) const {
    if (!pass.solves_within) return;
    Sums<Scalar> x;
    Sums<Scalar> factors;
    const int count = lesser(+lane_count, slice.rows - slice.first);
    if (count < lane_count) x = factors = {};
    SimdLanes().each(count, [&](int lane) {
      const auto row = row_at(lane);
      x[lane] = row.at(sums[lane]);
      factors[lane] = row.factor;
    });
    if constexpr (in_host_pass) dia_solve_within(slice, x, factors, sums);
  }
};

template <class Space, class Stored, class Scalar, class Formula>
void launch_dia_stage(HostSequence<Space>& sequence, const DiaPass<Stored, Scalar>& pass,
                      const StepLists& lists, const Stage& stage, const Formula& formula) {
  const DiaShape& shape = pass.shape;
  const std::int64_t vectors = pass.x.count - Formula::known;
  // Several vectors go one by one through as many slices as stay in a cache. Together they would be too many
  // streams.
  const int cached =
      vectors == 1 ? stage.depth : 1 + HostConstants::slots_in_cache / (greater(shape.width, 1) * lane_count);
  sequence.launch(stage.tasks, [&](const SimdLanes& lanes, std::int64_t item) {
    const int first = pass.first_slice + static_cast<int>(item) * pass.stride;
    const int count = lesser(stage.depth, shape.slices() - first);
    const DiaPass<Stored, Scalar> own = pass;  // local copies, which the calls cannot change
    const Formula own_formula = formula;
    const SliceSteps* const ranges = &lists.slices[pass.first_slice];
    DiaSlice<Stored> slice{nullptr, lists.steps.data(), {}, 0, shape.rows, pass.forward, shape.is_chain()};
    for (int done = 0; done < count; done += cached) {
      for (std::int64_t j = 0; j < vectors; ++j) {
        for (int step = done; step < lesser(count, done + cached); ++step) {
          const int k = own.forward ? step : count - 1 - step;
          const SliceTask task = own.task(first + k, j);
          slice.values = own.values + task.slice * own.shape.slice_stride;
          slice.ranges = ranges[k];
          slice.first = task.rows.first;
          apply_formula<Formula::known + 1>(lanes, own_formula, task,
                                            HostDiaSlice<Stored, Scalar>{own, slice, j});
        }
      }
    }
  });
}

}  // namespace ksparse::detail
