#pragma once

// The passes that build CSR on CUDA. A warp takes the entries of several rows as one list, 32 at a time.
// When it copies, those rows have consecutive positions, so its stores are contiguous. The upper triangle is
// then the list reversed, within each row too.

#include <ksparse/formats/csr/setup.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

template <class Step, bool Copies>
struct WarpTakeRows {
  static constexpr int resident_warps = 32;
  static constexpr int batch = 4;  // entries in flight in each lane
  static constexpr int window = batch * lane_count;

  Step step;
  Count* hash;
  int rows_per_warp;

  /// The bits below `count`, which may lie outside [0, 32].
  static __device__ __forceinline__ unsigned low_bits(int count) {
    return __funnelshift_lc(WarpLanes::all, 0, greater(count, 0));
  }

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    const RowSplit& split = step.split;
    const auto from_lane = [](auto value, int lane) { return __shfl_sync(WarpLanes::all, value, lane); };
    const std::int64_t start = item * rows_per_warp;
    const std::int64_t index = start + lanes.lane;
    const bool exists = lanes.lane < rows_per_warp && index < (Copies ? split.size : split.a.rows);
    const int row = exists ? mapped(Copies ? split.rows : nullptr, index) : 0;
    const int position = exists ? mapped(Copies ? nullptr : split.row_positions, index) : -1;
    const std::int64_t length = position >= 0 ? split.a.length(row) : 0;
    std::int64_t end = length;  // of this lane's row in the list
    for (int distance = 1; distance < lane_count; distance *= 2) {
      const std::int64_t before = __shfl_up_sync(WarpLanes::all, end, distance);
      end += lanes.lane >= distance ? before : 0;
    }
    const std::int64_t to_entry = split.a.end(row) - end;
    const std::int64_t total = from_lane(end, lane_count - 1);

    // The next slots of the warp, or the counts of the lane's row.
    std::conditional_t<Copies, std::int64_t, int> first = 0, upper = 0;
    if constexpr (Copies) {
      first = step.offsets[start];
      upper = step.offsets[split.last - start + 1] - 1;
    }
    Count sum = 0;
    for (std::int64_t done = 0; done < total; done += window) {
      const auto in_window = [&](std::int64_t at) {
        return static_cast<int>(greater<std::int64_t>(0, lesser<std::int64_t>(at - done, window)));
      };
      const int own_end = in_window(end);
      int owners[batch] = {};
      int columns[batch];
      typename Step::Loaded values[batch] = {};
      std::int64_t entries[batch];
#pragma unroll
      for (int b = 0; b < batch; ++b) {
        const int at = b * lane_count + lanes.lane;
#pragma unroll
        for (int half = lane_count / 2; half > 0; half /= 2)
          owners[b] += from_lane(own_end, owners[b] + half - 1) <= at ? half : 0;
        entries[b] = from_lane(to_entry, owners[b]) + done + at;
        columns[b] = done + at < total ? split.a.column(entries[b]) : -1;
        if constexpr (Copies) values[b] = done + at < total ? step.value(entries[b]) : values[b];
      }
      RowSplit::Target targets[batch] = {};
#pragma unroll
      for (int b = 0; b < batch; ++b) {
        const int own_row = from_lane(row, owners[b]);
        const int own_position = from_lane(position, owners[b]);
        if (columns[b] >= 0) targets[b] = split.target(own_row, own_position, columns[b]);
      }
#pragma unroll
      for (int b = 0; b < batch; ++b) {
        const unsigned firsts = __ballot_sync(WarpLanes::all, targets[b].is_first);
        const unsigned uppers = __ballot_sync(WarpLanes::all, targets[b].is_upper);
        if constexpr (Copies) {
          const unsigned before = low_bits(lanes.lane);
          sum += columns[b] >= 0 ? hash_of(values[b], entries[b]) : 0;
          if (targets[b].is_first != targets[b].is_upper)
            step.store(
                targets[b].is_first ? first + __popc(firsts & before) : upper - __popc(uppers & before),
                targets[b].column, values[b]);
          first += __popc(firsts);
          upper -= __popc(uppers);
        } else {
          const unsigned own =
              low_bits(own_end - b * lane_count) & ~low_bits(in_window(end - length) - b * lane_count);
          first += __popc(firsts & own);
          upper += __popc(uppers & own);
        }
      }
    }
    if constexpr (Copies) {
      if (hash != nullptr) add_to(*hash, sum);
    } else {
      if (position >= 0) step.record(position, first, upper);
    }
  }
};

template <class Step>
void launch_csr_setup(CudaSequence& sequence, const Step& step, Count* hash) {
  constexpr bool copies =
      !std::is_same_v<Step, CountEntries<int>> && !std::is_same_v<Step, CountEntries<std::int64_t>>;
  const Pattern& a = step.split.a;
  const auto rows_per_warp = static_cast<int>(lesser<std::int64_t>(
      lane_count, 1 + CudaConstants::entries_per_copy * a.rows / greater<std::int64_t>(a.entries, 1)));
  sequence.launch(divide_up(copies ? step.split.size : a.rows, rows_per_warp),
                  WarpTakeRows<Step, copies>{step, hash, rows_per_warp});
}

}  // namespace ksparse::detail
#endif
