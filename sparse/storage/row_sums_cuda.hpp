#pragma once

// row_sums on a warp. Each batch of steps issues all its loads before it uses any.

#include <ksparse/storage/sliced_matrix.hpp>

#ifndef KS_BATCH
#define KS_BATCH 4
#endif

namespace ksparse::detail {

template <class Scalar>
struct Operand;

/// A load of the matrix, which should not push x out of the caches.
template <class T>
__device__ __forceinline__ T load_once(const T* address) {
  if constexpr (std::is_arithmetic_v<T>) {
    return __ldcs(address);
  } else {
    return *address;
  }
}

template <int Width>
inline constexpr int batch_steps = Width == 1   ? KS_BATCH
                                   : Width == 2 ? 4
                                                : 2;

template <int Width, class Stored, class Scalar>
__device__ __forceinline__ void shared_row_sums(int lane, const SlicedValues<Stored>& a, const Slice& slice,
                                                const Scalar* const (&vectors)[Width],
                                                WarpLanes::Values<Scalar> (&sums)[Width]) {
  constexpr int batch = batch_steps<Width>;
  const Stored* values = a.values + slice.slot + lane;
  const auto* steps = reinterpret_cast<const int2*>(a.steps(slice));
  const int position = slice.first + lane;
  const unsigned own_bit = 1U << lane;
#pragma unroll 1
  for (int left = slice.width; left > 0; left -= batch, values += batch * lane_count, steps += batch) {
    Stored value[batch];
    Scalar x[batch][Width];
#pragma unroll
    for (int k = 0; k < batch; ++k) value[k] = k < left ? load_once(values + k * lane_count) : Stored();
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      const int2 step = k < left ? __ldg(steps + k) : int2{0, 0};  // offset and mask
#pragma unroll
      for (int w = 0; w < Width; ++w)
        x[k][w] = (step.y & own_bit) != 0 ? vectors[w][position + step.x] : Scalar();
    }
#pragma unroll
    for (int k = 0; k < batch; ++k) {
#pragma unroll
      for (int w = 0; w < Width; ++w) sums[w].own += convert<Scalar>(value[k]) * x[k][w];
    }
  }
}

template <class Column, int Width, class Stored, class Scalar>
__device__ __forceinline__ void listed_row_sums(int lane, const SlicedValues<Stored>& a, const Slice& slice,
                                                const Scalar* const (&vectors)[Width],
                                                WarpLanes::Values<Scalar> (&sums)[Width]) {
  constexpr int batch = batch_steps<Width>;
  const Stored* values = a.values + slice.slot;
  const Column* columns = a.template columns<Column>(slice);
  const int length = __ldg(a.lengths(slice) + lane);
  SlotCursor cursor(lane);
#pragma unroll 1
  for (int start = 0; start < slice.width; start += batch) {
    Stored value[batch];
    int column[batch];
    Scalar x[batch][Width];
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      const int slot = cursor.next(start + k < length);
      column[k] = start + k < length ? load_once(columns + slot) : 0;
      value[k] = start + k < length ? load_once(values + slot) : Stored();
    }
#pragma unroll
    for (int k = 0; k < batch; ++k) {
#pragma unroll
      for (int w = 0; w < Width; ++w)
        x[k][w] = start + k < length ? vectors[w][slice.base + column[k]] : Scalar();
    }
#pragma unroll
    for (int k = 0; k < batch; ++k) {
#pragma unroll
      for (int w = 0; w < Width; ++w) sums[w].own += convert<Scalar>(value[k]) * x[k][w];
    }
  }
}

/// The sum of a lane's segments. A row with many of them gets the help of the whole warp.
template <class Scalar>
__device__ Scalar long_row_sum(const WarpLanes& lanes, int begin, int end, const Scalar* segment_sums,
                               std::int64_t stride) {
  constexpr int few = 8;
  Scalar sum = Scalar();
  for (int s = begin; s < end && end - begin <= few; ++s) sum += segment_sums[s * stride];
  for (unsigned many = __ballot_sync(WarpLanes::all, end - begin > few); many != 0; many &= many - 1) {
    const int owner = __ffs(many) - 1;
    const Scalar total = sum_over<Scalar>(lanes, __shfl_sync(WarpLanes::all, begin, owner),
                                          __shfl_sync(WarpLanes::all, end, owner),
                                          [&](std::int64_t s) { return segment_sums[s * stride]; });
    if (lanes.lane == owner) sum = total;
  }
  return sum;
}

template <int Width, class Stored, class Scalar>
__device__ __forceinline__ void row_sums(const WarpLanes& lanes, const SlicedValues<Stored>& a,
                                         const Slice& slice, const Operand<Scalar>& x,
                                         std::int64_t first_vector,
                                         WarpLanes::Values<Scalar> (&sums)[Width]) {
  const Scalar* vectors[Width];
#pragma unroll
  for (int w = 0; w < Width; ++w) {
    vectors[w] = Width == 1 ? x.data : x.vector(first_vector + w);
    sums[w].own = Scalar();
  }
  if (x.data == nullptr) return;
  if (slice.has_long_rows) {
    const int* starts = a.segment_starts + slice.first + lanes.lane;
    const bool present = lanes.lane < slice.lanes;
#pragma unroll
    for (int w = 0; w < Width; ++w) {
      sums[w].own = long_row_sum(lanes, present ? starts[0] : 0, present ? starts[1] : 0,
                                 x.segment_sums + lesser(first_vector + w, x.count - 1), x.count);
    }
  }
  if (slice.form == Form::shared) {
    shared_row_sums(lanes.lane, a, slice, vectors, sums);
  } else if (slice.form == Form::narrow) {
    listed_row_sums<std::uint16_t>(lanes.lane, a, slice, vectors, sums);
  } else {
    listed_row_sums<Word>(lanes.lane, a, slice, vectors, sums);
  }
}

__device__ __forceinline__ void prefetch_lines(int lane, const void* address, int bytes) {
  constexpr int line = 128;
  if (lane * line < bytes) {
    asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const char*>(address) + lane * line));
  }
}

template <class Stored>
__device__ __forceinline__ void fetch_early(const WarpLanes& lanes, const SlicedValues<Stored>& a,
                                            const Slice& slice) {
  prefetch_lines(lanes.lane, a.values + slice.slot, slice.slots * static_cast<int>(sizeof(Stored)));
  const int word_bytes = slice.form == Form::shared
                             ? slice.width * static_cast<int>(sizeof(Step))
                             : lane_count + slice.slots * (slice.form == Form::narrow ? 2 : 4);
  prefetch_lines(lanes.lane, a.words + slice.word, word_bytes);
}

}  // namespace ksparse::detail
