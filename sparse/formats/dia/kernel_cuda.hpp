#pragma once

// Passes over sliced DIA on CUDA, where a block is one slice. All slices of a colour have the same steps,
// which come as arguments. A slice has few entries for each instruction that it costs, so this code is kept
// lean.

#include <ksparse/formats/dia/steps.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

struct alignas(16) WarpStep {
  int offset;
  std::uint32_t mask;
  int slot;
};

/// Steps from `outer` on stay within the slice. Those past `count` have no lanes, so a batch may run over.
struct WarpDiaSteps {
  int nearest;  // the slot of the nearest diagonal behind
  int outer;
  int count;
  WarpStep step[most_diagonals + lane_count + 8];
};

/// A slice, as apply_formula takes it. `Batch` steps are in flight in each of the `Warps` warps that share
/// them.
template <int Width, int Batch, int Warps, int Known, class Stored, class Scalar>
class WarpDiaSlice {
 public:
  static constexpr bool reads_early = true;
  /// In a small stage, all that can be loaded ahead counts. Many vectors need the registers.
  static constexpr bool loads_ahead = Warps > 1 && Width <= 2;

  __device__ __forceinline__ WarpDiaSlice(const WarpLanes& lanes, const DiaPass<Stored, Scalar>& pass,
                                          const WarpDiaSteps& steps, const SliceTask& task, int part)
      : lanes_(lanes),
        pass_(pass),
        steps_(steps),
        task_(task),
        part_(part),
        values_(pinned(pass.values + std::int64_t{task.slice} * static_cast<int>(pass.shape.slice_stride) +
                       lanes.lane)) {
    if constexpr (loads_ahead) {
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        const WarpStep& step = steps.step[part * Batch + k];
        const unsigned column = unsigned(task.rows.first + lanes.lane) + step.offset;
        const bool present =
            (step.mask >> lanes.lane & 1U) != 0 && column < static_cast<unsigned>(pass.shape.rows);
        held_[k] = present ? load_once(values_ + step.slot) : Stored();
        held_columns_[k] = present ? static_cast<int>(column) : -1;
      }
    }
    if (!pass.solves_within || part > 0) return;
    if (pass.shape.is_chain()) {
      if (rank() > 0) link_ = load_once(values_ + steps.nearest);
    } else {
      const Stored* diagonals = values_ - lanes.lane + steps.nearest;
      constexpr int line = 128 / sizeof(Stored);
      if (lanes.lane * line < __popc(pass.shape.near) * lane_count)
        asm volatile("prefetch.global.L1 [%0];" ::"l"(diagonals + lanes.lane * line));
    }
  }

  /// Which of the slice's warps this is. Only the first gets the sums.
  __device__ __forceinline__ int part() const { return part_; }

  /// A number that depends on all that has been loaded ahead.
  __device__ __forceinline__ unsigned use_held() const {
    unsigned all = is_padding(link_) ? 1 : 0;
#pragma unroll
    for (int k = 0; loads_ahead && k < Batch; ++k) all += held_columns_[k] + (is_padding(held_[k]) ? 1 : 0);
    return all;
  }

  template <class T>
  __device__ __forceinline__ void prefetch(const T* inputs) const {
    lanes_.prefetch(inputs);
  }

  __device__ __forceinline__ void sum(WarpLanes::Values<Scalar> (&sums)[Width]) const {
    add_steps<Batch, false>(sums);
    bool has_nan = false;
#pragma unroll
    for (int w = 0; w < Width; ++w) has_nan = has_nan || sums[w].own != sums[w].own;
    if (__any_sync(WarpLanes::all, has_nan)) add_steps<1, true>(sums);
    if constexpr (Warps > 1) add_parts(sums);
  }

  template <class Row>
  __device__ __forceinline__ void solve_within(WarpLanes::Values<Scalar>& sums, Row row_at) const {
    if (!pass_.solves_within) return;
    decltype(row_at(0)) row{};
    lanes_.each(task_.rows.count, [&](int lane) { row = row_at(lane); });
    const WarpLanes::Values<Scalar> x{row.at(sums.own)};
    pass_.shape.is_chain() ? solve_chain(x, row.factor, row.is_skipped(), sums.own)
                           : solve_by_rows(x, row.factor, row.is_skipped(), sums.own);
  }

 private:
  __device__ __forceinline__ int flip() const { return pass_.forward ? 0 : lane_count - 1; }
  /// The lane's position in the sweep of the slice.
  __device__ __forceinline__ int rank() const { return lanes_.lane ^ flip(); }

  /// Padding is multiplied too, unless a NaN has shown that this must be `Careful`.
  template <int Steps, bool Careful>
  __device__ __forceinline__ void add_steps(WarpLanes::Values<Scalar> (&sums)[Width]) const {
    const Operand<Scalar>& x = pass_.x;
    const int vectors =
        Width <= 2 ? Width : static_cast<int>(lesser<std::int64_t>(Width, x.count - task_.first_vector));
    const Scalar* first = pinned(Width <= 2 ? x.data : x.vector(task_.first_vector));
    const unsigned row = pinned(unsigned(task_.rows.first + lanes_.lane));
    const unsigned own_bit = pinned(1U << lanes_.lane);
#pragma unroll
    for (int w = 0; w < Width; ++w) sums[w].own = Scalar();
    const auto is_wanted = [&](int step, int w) {
      return w < vectors && (Known == 0 || w < Known || step < steps_.outer);
    };
    constexpr bool takes_held = loads_ahead && !Careful;
    if constexpr (takes_held) {
      Scalar loaded[Batch * Width];
#pragma unroll
      for (int e = 0; e < Batch * Width; ++e) {
        const int column = held_columns_[e / Width];
        const bool is_loaded = column >= 0 && is_wanted(part() * Batch + e / Width, e % Width);
        loaded[e] = is_loaded ? (first + e % Width * x.stride)[column] : Scalar();
      }
#pragma unroll
      for (int e = 0; e < Batch * Width; ++e)
        sums[e % Width].own += convert<Scalar>(held_[e / Width]) * loaded[e];
    }
#pragma unroll 1
    for (int start = (part() + (takes_held ? Warps : 0)) * Batch; start < steps_.count;
         start += Warps * Batch) {
#pragma unroll 1
      for (int next = start; next < start + Batch; next += Steps) {
        const WarpStep* own = steps_.step + next;
        Stored value[Steps];
        Scalar loaded[Steps][Width];
#pragma unroll
        for (int k = 0; k < Steps; ++k) {
          const WarpStep step = own[k];
          const unsigned column = pinned(row + step.offset);
          const Stored* value_at = pinned(values_ + step.slot);
          const bool present = (step.mask & own_bit) != 0 && column < static_cast<unsigned>(pass_.shape.rows);
          value[k] = present ? load_once(value_at) : Stored();
          // One pointer steps through the vectors, but for the shape in which that measured slower.
          constexpr bool steps_through = Width <= 2 || Batch * Warps > 1;
          const Scalar* at = first + column;
#pragma unroll
          for (int w = 0; w < Width; ++w) {
            loaded[k][w] = present && is_wanted(next + k, w)
                               ? (steps_through ? *at : (first + w * x.stride)[column])
                               : Scalar();
            at = steps_through && Width > 2 ? pinned(at + x.stride) : at + x.stride;
          }
        }
#pragma unroll
        for (int k = 0; k < Steps * Width; ++k) {
          if (!Careful || !is_padding(value[k / Width]))
            sums[k % Width].own += convert<Scalar>(value[k / Width]) * loaded[k / Width][k % Width];
        }
      }
    }
  }

  /// A named barrier, since the first warp reaches it from other code than the rest.
  __device__ __forceinline__ void add_parts(WarpLanes::Values<Scalar> (&sums)[Width]) const {
    static_assert(Warps == warps_per_block);
    __shared__ Scalar parts[Warps][Width][lane_count];
#pragma unroll
    for (int w = 0; w < Width; ++w) parts[part()][w][lanes_.lane] = sums[w].own;
    asm volatile("barrier.sync 1, %0;" ::"n"(Warps * lane_count) : "memory");
#pragma unroll
    for (int k = Width; k < Warps * Width; ++k)
      sums[k % Width].own += parts[k / Width][k % Width][lanes_.lane];
  }

  /// Each row is an affine map of the one before it. A scan composes the maps, as far as entries link them.
  __device__ __forceinline__ void solve_chain(WarpLanes::Values<Scalar> x, Scalar factor, bool is_skipped,
                                              Scalar& sum) const {
    const unsigned breaks = __ballot_sync(WarpLanes::all, is_padding(link_) || is_skipped);
    const int linked = __clz((flip() == 0 ? breaks : __brev(breaks)) << (lane_count - 1 - rank()));
    const int back = flip() == 0 ? -1 : 1;
    WarpLanes::Values<Scalar> gain{-factor * convert<Scalar>(link_)};
#pragma unroll
    for (int reach = 1; reach < lane_count; reach *= 2) {
      const Scalar earlier = lanes_.read(x, lanes_.lane + back * reach);
      if (reach <= linked) x.own += gain.own * earlier;
      if (2 * reach < lane_count) gain.own *= lanes_.read(gain, lanes_.lane + back * reach);
    }
    const Scalar before = lanes_.read(x, lanes_.lane + back);
    if (!is_padding(link_)) sum += convert<Scalar>(link_) * before;
  }

  /// Row after row passes its x to the later ones. Each meets its inner diagonals from the farthest on.
  __device__ __forceinline__ void solve_by_rows(WarpLanes::Values<Scalar> x, Scalar factor, bool is_skipped,
                                                Scalar& sum) const {
    const unsigned givers = __brev(pass_.shape.near) >> (lane_count - 1 - rank());  // by their ranks
    const Stored* nearest = pinned(values_ + steps_.nearest);
    constexpr int batch = 8;
#pragma unroll 1
    for (int start = 0; start < lane_count; start += batch) {
      Stored value[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const unsigned rest = givers >> (start + k);
        value[k] = (rest & 1U) != 0 ? nearest[(__popc(rest) - 1) * lane_count] : padding<Stored>();
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const Scalar given = lanes_.read(x, (start + k) ^ flip());
        if (is_padding(value[k])) continue;
        if (!is_skipped) x.own -= factor * convert<Scalar>(value[k]) * given;
        sum += convert<Scalar>(value[k]) * given;
      }
    }
  }

  const WarpLanes& lanes_;
  const DiaPass<Stored, Scalar>& pass_;
  const WarpDiaSteps& steps_;
  const SliceTask& task_;
  int part_;
  const Stored* values_;             // the lane's
  Stored held_[Batch];               // the first batch, if it loads ahead
  int held_columns_[Batch];          // of those, or -1
  Stored link_ = padding<Stored>();  // in a chain, the entry for the row before
};

template <int Width, int Batch, int Warps, int Resident, class Stored, class Scalar, class Formula>
struct WarpDiaKernel {
  static constexpr int resident_warps = Resident;

  DiaPass<Stored, Scalar> pass;
  Formula formula;
  int groups;  // of Width vectors
  WarpDiaSteps steps;

  /// Loads the arguments before waiting for the previous kernel, since they miss the cache when first read.
  /// It also uses what the slice has loaded, or a later wait for that might hold up the loads of x.
  __device__ __forceinline__ void touch_arguments(int lane, unsigned all) const {
    const auto* bytes = reinterpret_cast<const unsigned char*>(this);
    // Loads at a fixed address and those at a lane's own go through different caches.
#pragma unroll
    for (std::size_t at = 0; at < sizeof pass + sizeof formula + 32; at += 32)
      all += bytes[at] + bytes[at + (lane & 1)];
    if (all == 1) __threadfence_block();  // a use, which keeps the loads
  }

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    using Rows = WarpDiaSlice<Width, Batch, Warps, Formula::known, Stored, Scalar>;
    const auto block = static_cast<int>(Width <= 2 ? item / Warps : item / Warps / groups);
    const SliceTask task =
        pass.task(pass.first_slice + block * pass.stride, Width <= 2 ? 0 : item / Warps % groups * Width);
    const Rows rows(lanes, pass, steps, task, static_cast<int>(item % Warps));
    if constexpr (Warps > 1) touch_arguments(lanes.lane, rows.use_held());
    lanes.await_previous_kernel();
    if constexpr (Warps > 1) {
      WarpLanes::Values<Scalar> sums[Width];
      if (rows.part() > 0) return rows.sum(sums);
    }
    apply_formula<Width>(lanes, formula, task, rows);
  }
};

/// The shapes were measured on Hopper.
template <int Width, class Stored, class Scalar, class Formula>
void launch_dia_kernel(CudaSequence& sequence, const DiaPass<Stored, Scalar>& pass, const StepLists& lists,
                       const Stage& stage, const Formula& formula) {
  const SliceSteps own = lists.slices[stage.first_slice];
  WarpDiaSteps steps{
      static_cast<int>(pass.forward ? 0 : pass.shape.side_stride), own.outer.end - own.outer.begin, 0, {}};
  const auto add = [&](StepRange range) {
    for (int k = range.begin; k < range.end; ++k)
      steps.step[steps.count++] = {lists.steps[k].offset, lists.steps[k].mask,
                                   static_cast<int>(lists.steps[k].slot)};
  };
  if (pass.x.data != nullptr) add(pass.solves_within ? own.outer : own.all);
  if (pass.x.data != nullptr && pass.solves_within && Formula::known > 0) add(own.inner);
  const auto groups = static_cast<int>(divide_up(pass.x.count, Width));
  const auto launch = [&](auto batch, auto warps, auto resident) {
    using Kernel = WarpDiaKernel<Width, decltype(batch)::value, decltype(warps)::value,
                                 decltype(resident)::value, Stored, Scalar, Formula>;
    sequence.launch(std::int64_t{stage.tasks} * groups * warps, Kernel{pass, formula, groups, steps});
  };
  constexpr int batch = Width > 2 ? 1 : 4;
  if constexpr (!is_complex<Scalar>) {
    constexpr int resident = Width == 1 ? 40 : 24;
    constexpr int in_small_stage =
        Width > 2 ? resident / warps_per_block : CudaConstants::warps_in_small_stage;
    if (stage.tasks <= sequence.warps_on_device(in_small_stage) && pass.shape.width > 4)
      return launch(Int<batch>(), Int<warps_per_block>(), Int<resident>());
    if (stage.tasks <= sequence.warps_on_device(CudaConstants::warps_in_one_wave) ||
        (Width == 2 && steps.count > batch))
      return launch(Int<2 * batch>(), Int<1>(), Int<Width == 1 ? 32 : 20>());
  }
  launch(Int<batch>(), Int<1>(), Int<is_complex<Scalar> ? 16 : Width == 1 ? 48 : 32>());
}

template <class Stored, class Scalar, class Formula>
void launch_dia_stage(CudaSequence& sequence, const DiaPass<Stored, Scalar>& pass, const StepLists& lists,
                      const Stage& stage, const Formula& formula) {
  with_width<Formula>(pass.x.count, [&](auto width) {
    launch_dia_kernel<decltype(width)::value>(sequence, pass, lists, stage, formula);
  });
}

}  // namespace ksparse::detail
#endif
