#pragma once

// A pass of the radix sort on CUDA (backend/sort.hpp). A warp takes a run, and ranks 32 keys at a time.

#include <ksparse/backend/cuda/sequence.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

template <class Pass>
struct WarpSortRun {
  static constexpr int steps = CudaConstants::keys_per_sort / lane_count;
  Pass pass;

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t run) const {
    using Index = typename Pass::Index;
    __shared__ Index all_cursors[warps_per_block][Pass::most_digits];
    Index* const cursors = all_cursors[threadIdx.x / lane_count];
    for (int digit = lanes.lane; digit < pass.digits(); digit += lane_count)
      cursors[digit] = pass.sorted != nullptr ? pass.cursor(digit, run) : 0;
    Index items[steps];
    int digits[steps];
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const std::int64_t k = (run * steps + step) * lane_count + lanes.lane;
      items[step] = k < pass.count ? pass.item(k) : 0;
      digits[step] = k < pass.count ? pass.digit_of(items[step]) : -1;
    }
#pragma unroll
    for (int step = 0; step < steps; ++step) {
      const int digit = digits[step];
      unsigned equal = __ballot_sync(WarpLanes::all, digit >= 0);  // the lanes with this digit
      for (int bit = 0; bit < pass.bits; ++bit) {
        const bool is_set = (digit >> bit & 1) != 0;
        equal &= __ballot_sync(WarpLanes::all, is_set) ^ (is_set ? 0 : WarpLanes::all);
      }
      lanes.sync();
      const Index at = digit >= 0 ? cursors[digit] + __popc(equal & ((1U << lanes.lane) - 1)) : 0;
      lanes.sync();
      if (digit >= 0 && equal >> lanes.lane == 1) cursors[digit] = at + 1;
      if (digit >= 0 && pass.sorted != nullptr) pass.sorted[at] = items[step];
    }
    lanes.sync();
    for (int digit = lanes.lane; digit < pass.digits() && pass.sorted == nullptr; digit += lane_count)
      pass.cursor(digit, run) = cursors[digit];
  }
};

template <class Pass>
void launch_sort_pass(CudaSequence& sequence, const Pass& pass) {
  sequence.launch(pass.runs, WarpSortRun<Pass>{pass});
}

}  // namespace ksparse::detail
#endif
