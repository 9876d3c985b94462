#pragma once

// The copy of long rows into sliced DIA on CUDA.

#include <ksparse/formats/dia/triangles_fill.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

/// FillSlices by a whole block for each slice, through shared memory. The L1 cache cannot hold a slice of
/// long rows for every warp.
template <int LongestRow, class Stored, class Value>
struct FillSlicesByBlock : FillSlices<Stored, Value> {
  static constexpr int resident_warps = 32;
  static constexpr int threads = warps_per_block * lane_count;
  static constexpr int batch = 8;

  /// Hands each load(k) of [0, count) to use(k, loaded), with a batch of them in flight in each thread.
  template <class Load, class Use>
  static __device__ __forceinline__ void share(int count, Load load, Use use) {
#pragma unroll 1
    for (int start = threadIdx.x; start < count; start += batch * threads) {
      decltype(load(0)) loaded[batch] = {};
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (start + k * threads < count) loaded[k] = load(start + k * threads);
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (start + k * threads < count) use(start + k * threads, loaded[k]);
      }
    }
    __syncthreads();
  }

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    __shared__ Stored entries[LongestRow * lane_count];
    const DiaShape& shape = this->shape;
    const auto begin_of = [&](std::int64_t row) {
      return this->row_offsets[lesser<std::int64_t>(row, shape.rows)];
    };
    const std::int64_t first = item / warps_per_block * this->slices_in_item;
    Count hash = 0;
    for (auto slice = first; slice < lesser<std::int64_t>(first + this->slices_in_item, shape.slices());
         ++slice) {
      const std::int64_t begin = begin_of(slice * lane_count);
      const Stored* row = entries + (begin_of(slice * lane_count + lanes.lane) - begin);
      share(
          static_cast<int>(begin_of((slice + 1) * lane_count) - begin),
          [given = this->values + begin](int k) { return read_only(given + k); },
          [&](int k, Value value) {
            hash += hash_of(value, begin + k);
            entries[k] = as_entry<Stored>(value);
          });
      share(
          static_cast<int>(shape.slice_stride),
          [places = this->sources + slice * shape.slice_stride](int slot) {
            return +read_only(places + slot);
          },
          [row, own = this->stored + slice * shape.slice_stride](int slot, int place) {
            own[slot] = place == empty_slot ? padding<Stored>() : row[place];
          });
    }
    add_to(*this->hash, hash);
  }
};

template <class Stored, class Value, class Launch>
void with_fill_kernel(const WarpLanes&, const FillSlices<Stored, Value>& fill, std::int64_t longest_row,
                      Launch launch) {
  if constexpr (!is_complex<Stored>) {
    if (longest_row > 32)
      return launch(FillSlicesByBlock<most_diagonals, Stored, Value>{fill}, warps_per_block);
    if (longest_row > 12) return launch(FillSlicesByBlock<32, Stored, Value>{fill}, warps_per_block);
  }
  launch(fill, 1);
}

}  // namespace ksparse::detail
#endif
