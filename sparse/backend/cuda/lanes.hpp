#pragma once

// Lanes as the threads of a warp, and the loads that CUDA kernels share.

#include <ksparse/backend/portable/lanes.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

/// Numbers the active lanes of each step consecutively. All lanes of the warp call next() together.
class WarpCursor {
 public:
  __device__ explicit WarpCursor(int lane) : lanes_below_((1U << lane) - 1) {}

  __device__ __forceinline__ int next(bool active) {
    const unsigned mask = __ballot_sync(0xffffffffU, active);
    const int slot = start_ + __popc(mask & lanes_below_);
    start_ += __popc(mask);
    return slot;
  }

 private:
  unsigned lanes_below_;
  int start_ = 0;
};

__device__ __forceinline__ void prefetch_line_to_l2(const void* address) {
  asm volatile("prefetch.global.L2 [%0];" ::"l"(address));
}

struct WarpLanes {
  static constexpr unsigned all = 0xffffffffU;
  static constexpr bool is_warp = true;
  using Cursor = WarpCursor;
  int lane;

  template <class T>
  struct Values {
    T own;
    KOKKOS_FORCEINLINE_FUNCTION T& operator[](int) { return own; }
  };

  template <class Visit>
  __device__ __forceinline__ void each(int count, Visit visit) const {
    if (lane < count) visit(lane);
  }

  template <class Visit>
  __device__ __forceinline__ void each_scalar(int count, Visit visit) const {
    each(count, visit);
  }

  template <class T, class Term>
  __device__ __forceinline__ void add_range(std::int64_t begin, std::int64_t end, Values<T>& sums,
                                            Term term) const {
#pragma unroll 4
    for (std::int64_t k = begin + lane; k < end; k += lane_count) sums.own += term(k);
  }

  /// Eight rows by four steps at a time, so that both the rows and the steps are met in whole sectors.
  template <class T, class Visit>
  __device__ __forceinline__ void across(int steps, Values<T>& own, Visit visit) const {
    for (int row = lane % 8; row < lane_count; row += 8) {
      const T held = read(own, row);
#pragma unroll 4
      for (int step = lane / 8; step < steps; step += 4) visit(step * lane_count + row, held);
    }
  }

  /// The sum over aligned groups of `width` lanes, in every lane of the group.
  template <class T>
  __device__ __forceinline__ T sum(Values<T>& values, int width = lane_count) const {
    auto real = real_part(values.own);
    auto imaginary = imaginary_part(values.own);
    for (int distance = width / 2; distance > 0; distance /= 2) {
      real += __shfl_xor_sync(all, real, distance);
      if constexpr (is_complex<T>) imaginary += __shfl_xor_sync(all, imaginary, distance);
    }
    if constexpr (is_complex<T>) {
      return {real, imaginary};
    } else {
      return real;
    }
  }

  __device__ __forceinline__ int greatest(int value) const {
    for (int distance = lane_count / 2; distance > 0; distance /= 2)
      value = greater(value, __shfl_xor_sync(all, value, distance));
    return value;
  }

  template <class T>
  __device__ __forceinline__ T read(Values<T>& values, int from) const {
    if constexpr (is_complex<T>) {
      return {__shfl_sync(all, values.own.real(), from), __shfl_sync(all, values.own.imag(), from)};
    } else {
      return __shfl_sync(all, +values.own, from);
    }
  }

  __device__ __forceinline__ bool leads() const { return lane == 0; }
  __device__ __forceinline__ void sync() const { __syncwarp(); }
  template <class T>
  __device__ __forceinline__ void prefetch(const T* first) const {
    prefetch_line_to_l2(first + lane);
  }
  __device__ __forceinline__ void await_previous_kernel() const {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  }
};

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

/// Keeps the compiler from working out ahead, in more registers, what follows from a value.
__device__ __forceinline__ unsigned pinned(unsigned value) {
  asm volatile("" : "+r"(value));
  return value;
}

}  // namespace ksparse::detail
#endif
