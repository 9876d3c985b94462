#pragma once

// Products and triangular solves in SELL, on the host. kernel_cuda.hpp has them for CUDA. The rows of a slice
// are never coupled.

#include <ksparse/formats/selection.hpp>
#include <ksparse/formats/sell/kernel_cuda.hpp>
#include <ksparse/formats/sell/segments.hpp>

namespace ksparse::detail {

/// sums[w][lane] = the slice's rows times `vectors` vectors. It is compiled with the library's instruction
/// set for all scalar types, so that header code gets SIMD too.
template <class Stored, class Scalar>
void sell_row_sums(const SellView<Stored>& a, const Slice& slice, const Operand<Scalar>& x,
                   std::int64_t first_vector, int vectors, Sums<Scalar>* sums);

/// A slice, as apply_formula takes it.
template <class Stored, class Scalar>
struct SellSlice {
  static constexpr bool reads_early = false;

  const SellView<Stored>& a;
  const Slice& slice;
  const Operand<Scalar>& x;
  std::int64_t first_vector;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch(const T* inputs) const {
    SimdLanes().prefetch(inputs);
  }

  template <int Width>
  KOKKOS_FORCEINLINE_FUNCTION void sum([[maybe_unused]] Sums<Scalar> (&sums)[Width]) const {
    if constexpr (in_host_pass)
      sell_row_sums(a, slice, x, first_vector,
                    static_cast<int>(lesser<std::int64_t>(Width, x.count - first_vector)), sums);
  }

  template <class Row>
  KOKKOS_FORCEINLINE_FUNCTION void solve_within(Sums<Scalar>&, Row) const {}
};

/// Adds a pass over a matrix to a sequence.
template <class Space, class Stored, class Device, class Scalar, class Formula>
void launch_sell(HostSequence<Space>& sequence, const SellMatrix<Stored, Device>& matrix,
                 const Schedule<Device>& schedule, Pass pass, const Operand<Scalar>& x,
                 const Formula& formula) {
  const SellView<Stored> a = matrix.for_kernels();
  const auto in_turn = [&](int step, int count) { return pass.is_backward() ? count - 1 - step : step; };
  with_width<Formula>(x.count, [&](auto width) {
    constexpr int at_once = decltype(width)::value;
    const std::int64_t groups = divide_up(x.count, at_once);
    const auto run_task = [&](const Stage& stage, std::int64_t item) {
      const auto task = static_cast<int>(at_once <= 2 ? item : item / groups);
      const std::int64_t first_vector = at_once <= 2 ? 0 : item % groups * at_once;
      // A tile has stages of its own, all of whose tasks one thread takes.
      const bool tiled = stage.depth == Stage::tiled;
      const int* starts = tiled ? &schedule.tile_starts[stage.first_task + task] : nullptr;
      const int colours = tiled ? starts[1] - starts[0] : 1;
      for (int c = 0; c < colours; ++c) {
        const Stage& own = tiled ? schedule.tile_stages[starts[0] + in_turn(c, colours)] : stage;
        for (int t = tiled ? 0 : task; t < (tiled ? own.tasks : task + 1); ++t) {
          const Span slices = own.slices_of(t, schedule.task_starts.data());
          for (int step = 0; step < slices.count; ++step) {
            const int index = slices.first + in_turn(step, slices.count);
            const Slice& slice = a.slices[index];
            apply_formula<at_once>(SimdLanes(), formula,
                                   {index, {slice.first, slice.lanes}, first_vector, x.count},
                                   SellSlice<Stored, Scalar>{a, slice, x, first_vector});
          }
        }
      }
    };
    // Each stage takes two steps: its long rows' segments, and then its tasks.
    sequence.launch_stages(
        2 * pass.stages(schedule),
        [&](int step) -> std::int64_t {
          const Stage& stage = pass.stage(schedule, step / 2);
          return step % 2 == 1 ? stage.tasks * groups : x.data != nullptr ? stage.segments : 0;
        },
        [&](int step, std::int64_t first, std::int64_t last) {
          const Stage& stage = pass.stage(schedule, step / 2);
          const SumSegments<Stored, Scalar> sum_segment{a, x, stage.first_segment};
          for (std::int64_t item = first; item < last; ++item)
            step % 2 == 1 ? run_task(stage, item) : sum_segment(SimdLanes(), item);
        });
  });
}

}  // namespace ksparse::detail
