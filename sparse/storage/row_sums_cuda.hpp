#pragma once

// Row sums on a warp. Each batch of steps issues all its loads before it uses any.

#include <ksparse/storage/sliced_matrix.hpp>

namespace ksparse::detail {

template <class Scalar>
struct Operand;
template <class Lanes, int Batch, bool Caches, class Stored>
class SliceReader;

/// A load of the matrix, which should not push x out of the caches.
template <class T>
__device__ __forceinline__ T load_once(const T* address) {
  if constexpr (std::is_arithmetic_v<T>) {
    return __ldcs(address);
  } else {
    return *address;
  }
}

/// Keeps a pointer in registers. The compiler would rather work it out again for each load.
template <class T>
__device__ __forceinline__ T* pinned(T* pointer) {
  asm volatile("" : "+l"(pointer));
  __builtin_assume(__isGlobal(pointer));
  return pointer;
}

__device__ __forceinline__ unsigned pinned(unsigned value) {
  asm volatile("" : "+r"(value));
  return value;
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

template <int Batch, bool Caches, class Stored>
class SliceReader<WarpLanes, Batch, Caches, Stored> {
  /// With long batches, the lanes load 32 steps at once and pass them round, which saves a wait in each
  /// batch.
  static constexpr bool holds_steps = Batch > 4;

 public:
  __device__ __forceinline__ SliceReader(const WarpLanes& lanes, const SlicedValues<Stored>& a,
                                         const Slice& slice)
      : lanes_(lanes),
        a_(a),
        slice_(slice),
        held_(holds_steps && slice.form == Form::shared ? own_step(0) : int2{}) {}

  __device__ __forceinline__ void fetch_early() const {
    constexpr int line = 128;
    const int word_bytes = slice_.form == Form::shared
                               ? slice_.width * static_cast<int>(sizeof(Step))
                               : lane_count + slice_.slots * (slice_.form == Form::narrow ? 2 : 4);
    const auto fetch = [&](const void* address, int bytes) {
      if (lanes_.lane * line >= bytes) return;
      asm volatile("prefetch.global.L2 [%0];" ::"l"(static_cast<const char*>(address) + lanes_.lane * line));
    };
    fetch(a_.values + slice_.slot, slice_.slots * static_cast<int>(sizeof(Stored)));
    fetch(a_.words + slice_.word, word_bytes);
  }

  template <int Width, class Scalar>
  __device__ __forceinline__ void sum(const Operand<Scalar>& x, std::int64_t first_vector,
                                      WarpLanes::Values<Scalar> (&sums)[Width]) const {
#pragma unroll
    for (int w = 0; w < Width; ++w) sums[w].own = Scalar();
    if (x.data == nullptr) return;
    const int vectors =
        Width <= 2 ? Width : static_cast<int>(lesser<std::int64_t>(Width, x.count - first_vector));
    if (slice_.has_long_rows) {
      const int* starts = a_.segment_starts + slice_.first + lanes_.lane;
      const bool present = lanes_.lane < slice_.lanes;
#pragma unroll 1
      for (int w = 0; w < vectors; ++w) {
        const Scalar sum = long_row_sum(lanes_, present ? starts[0] : 0, present ? starts[1] : 0,
                                        x.segment_sums + first_vector + w, x.count);
#pragma unroll
        for (int own = 0; own < Width; ++own) sums[own].own = own == w ? sum : sums[own].own;
      }
    }
    const Scalar* first = x.vector(first_vector);
    if (slice_.form == Form::shared) {
      add_shared(first + slice_.first + lanes_.lane, x.stride, vectors, sums);
    } else if (slice_.form == Form::narrow) {
      add_listed<std::uint16_t>(first + slice_.base, x.stride, vectors, sums);
    } else {
      add_listed<Word>(first, x.stride, vectors, sums);
    }
  }

 private:
  /// Steps as offset and mask.
  __device__ __forceinline__ int2 step(int k) const {
    return k < slice_.width ? __ldg(reinterpret_cast<const int2*>(a_.steps(slice_)) + k) : int2{0, 0};
  }
  __device__ __forceinline__ int2 own_step(int start) const { return step(start + lanes_.lane); }

  template <int Width, class Scalar>
  static __device__ __forceinline__ void gather(bool present, const Scalar* x, std::int64_t stride,
                                                int vectors, Scalar (&loaded)[Width]) {
#pragma unroll
    for (int w = 0; w < Width; ++w) loaded[w] = present && w < vectors ? x[w * stride] : Scalar();
  }

  template <int Width, class Scalar>
  static __device__ __forceinline__ void add(const Stored (&value)[Batch], const Scalar (&x)[Batch][Width],
                                             WarpLanes::Values<Scalar> (&sums)[Width]) {
#pragma unroll
    for (int k = 0; k < Batch; ++k) {
#pragma unroll
      for (int w = 0; w < Width; ++w) sums[w].own += convert<Scalar>(value[k]) * x[k][w];
    }
  }

  template <int Width, class Scalar>
  __device__ __forceinline__ void add_shared(const Scalar* x, std::int64_t stride, int vectors,
                                             WarpLanes::Values<Scalar> (&sums)[Width]) const {
    const Stored* values = a_.values + slice_.slot + lanes_.lane;
    const unsigned own_bit = 1U << lanes_.lane;
    int2 held = held_;
#pragma unroll 1
    for (int start = 0; start < slice_.width; start += Batch, values += Batch * lane_count) {
      Stored value[Batch];
      Scalar loaded[Batch][Width];
#pragma unroll
      for (int k = 0; k < Batch; ++k)
        value[k] = start + k >= slice_.width ? Stored()
                   : Caches                  ? read_only(values + k * lane_count)
                                             : load_once(values + k * lane_count);
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        const int2 own = holds_steps ? int2{__shfl_sync(WarpLanes::all, held.x, start + k),
                                            __shfl_sync(WarpLanes::all, held.y, start + k)}
                                     : step(start + k);
        gather((own.y & own_bit) != 0, x + own.x, stride, vectors, loaded[k]);
      }
      if (holds_steps && (start + Batch) % lane_count == 0) held = own_step(start + Batch);
      add(value, loaded, sums);
    }
  }

  template <class Column, int Width, class Scalar>
  __device__ __forceinline__ void add_listed(const Scalar* x, std::int64_t stride, int vectors,
                                             WarpLanes::Values<Scalar> (&sums)[Width]) const {
    const Stored* values = a_.values + slice_.slot;
    const Column* columns = a_.template columns<Column>(slice_);
    const int length = __ldg(a_.lengths(slice_) + lanes_.lane);
    SlotCursor cursor(lanes_.lane);
#pragma unroll 1
    for (int start = 0; start < slice_.width; start += Batch) {
      Stored value[Batch];
      int column[Batch];
      Scalar loaded[Batch][Width];
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        const int slot = cursor.next(start + k < length);
        column[k] = start + k < length ? load_once(columns + slot) : 0;
        value[k] = start + k < length ? load_once(values + slot) : Stored();
      }
#pragma unroll
      for (int k = 0; k < Batch; ++k) gather(start + k < length, x + column[k], stride, vectors, loaded[k]);
      add(value, loaded, sums);
    }
  }

  const WarpLanes& lanes_;
  const SlicedValues<Stored>& a_;
  const Slice& slice_;
  int2 held_;
};

}  // namespace ksparse::detail
