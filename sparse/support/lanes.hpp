#pragma once

// The 32 lanes that work on one item together: SIMD loops of one CPU thread, or a CUDA warp.
// A kernel is written once against the interface that the two share.

#include <ksparse/support/scalar.hpp>

namespace ksparse::detail {

inline constexpr int lane_count = 32;

struct SimdLanes {
  /// One value for each lane.
  template <class T>
  struct Values {
    alignas(64) T lane[lane_count];
    KOKKOS_FORCEINLINE_FUNCTION T& operator[](int index) { return lane[index]; }
  };

  /// Runs `visit(lane)` on the first `count` lanes, which must not depend on each other.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each(int count, Visit visit) const {
    if (count == lane_count) {
#if defined(_OPENMP) && !defined(__CUDA_ARCH__) && !defined(__clang__)
#pragma omp simd
#endif
      for (int lane = 0; lane < lane_count; ++lane) visit(lane);
    } else {
      for (int lane = 0; lane < count; ++lane) visit(lane);
    }
  }

  /// Like each, for work that does not suit SIMD.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void in_turn(int count, Visit visit) const {
    for (int lane = 0; lane < count; ++lane) visit(lane);
  }

  /// Adds term(k) over [begin, end) to some lanes' sums. For integers, whose order does not matter.
  template <class T, class Term>
  KOKKOS_FORCEINLINE_FUNCTION void add_range(std::int64_t begin, std::int64_t end, Values<T>& sums,
                                             Term term) const {
    T sum = 0;
    for (std::int64_t k = begin; k < end; ++k) sum += term(k);
    sums[0] += sum;
  }

  /// Calls visit(step * 32 + lane, own[lane]) on every lane of some steps, in an order that suits a copy
  /// between rows and steps.
  template <class T, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void across(int steps, Values<T>& own, Visit visit) const {
    for (int slot = 0; slot < steps * lane_count; slot += lane_count) {
      for (int lane = 0; lane < lane_count; ++lane) visit(slot + lane, own[lane]);
    }
  }

  /// The sum over all lanes, in a fixed order. It uses `values` up.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sum(Values<T>& values) const {
    for (int lane = 0; lane < 16; ++lane) values[lane] += values[lane + 16];
    for (int lane = 0; lane < 8; ++lane) values[lane] += values[lane + 8];
    for (int lane = 0; lane < 4; ++lane) values[lane] += values[lane + 4];
    return (values[0] + values[2]) + (values[1] + values[3]);
  }

  /// One lane's value, for all lanes.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T read(Values<T>& values, int lane) const {
    return values[lane];
  }

  /// True for one lane, which writes what the lanes have in common.
  KOKKOS_FORCEINLINE_FUNCTION bool leads() const { return true; }

  /// Makes each lane's writes visible to the others.
  KOKKOS_FORCEINLINE_FUNCTION void meet() const {}

  /// Asks for the lanes' elements of an array, or of a null one, that is about to be read.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void expect([[maybe_unused]] const T* values,
                                          [[maybe_unused]] std::int64_t first) const {
#ifndef __CUDA_ARCH__
    for (std::size_t k = 0; values != nullptr && k <= lane_count; k += 64 / sizeof(T))
      __builtin_prefetch(values + first + k);
#endif
  }

  /// A kernel of a Sequence calls this before it touches anything that earlier kernels read or write.
  KOKKOS_FORCEINLINE_FUNCTION void await_earlier_kernels() const {}
};

#ifdef KOKKOS_ENABLE_CUDA
struct WarpLanes {
  static constexpr unsigned all = 0xffffffffU;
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
  __device__ __forceinline__ void in_turn(int count, Visit visit) const {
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

  template <class T>
  __device__ __forceinline__ T read(Values<T>& values, int from) const {
    if constexpr (is_complex<T>) {
      return {__shfl_sync(all, values.own.real(), from), __shfl_sync(all, values.own.imag(), from)};
    } else {
      return __shfl_sync(all, +values.own, from);
    }
  }

  __device__ __forceinline__ bool leads() const { return lane == 0; }
  __device__ __forceinline__ void meet() const { __syncwarp(); }
  template <class T>
  __device__ __forceinline__ void expect(const T* values, std::int64_t first) const {
    if (values != nullptr) asm volatile("prefetch.global.L2 [%0];" ::"l"(values + first + lane));
  }
  __device__ __forceinline__ void await_earlier_kernels() const {
#if __CUDA_ARCH__ >= 900
    asm volatile("griddepcontrol.wait;" ::: "memory");
#endif
  }
};
#endif

/// A load of what the kernel does not write, which a GPU may then start ahead of earlier stores.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T read_only(const T* address) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_arithmetic_v<T>) return __ldg(address);
#endif
  return *address;
}

template <class Lanes, class T>
using PerLane = typename Lanes::template Values<T>;

/// loaded[lane] = values[first + lane] for the first `count` lanes, or `absent` if `values` is null.
template <class Lanes, class Given, template <class> class Values, class T>
KOKKOS_FORCEINLINE_FUNCTION void load(const Lanes& lanes, int count, const Given* values, std::int64_t first,
                                      Values<T>& loaded, T absent = T()) {
  if (values == nullptr) {
#ifndef __CUDA_ARCH__
    asm("" : "+m"(absent));  // or GCC makes a string instruction of the loop, which is slow to start
#endif
    lanes.each(lane_count, [&](int lane) { loaded[lane] = absent; });
  } else {
    lanes.each(count, [&](int lane) { loaded[lane] = convert<T>(values[first + lane]); });
  }
}

/// The sum over the first `count` lanes. It uses `values` up.
template <class Lanes, class Values>
KOKKOS_FORCEINLINE_FUNCTION auto sum_of_first(const Lanes& lanes, int count, Values& values) {
  if (count < lane_count) {
    lanes.in_turn(lane_count, [&](int lane) {
      if (lane >= count) values[lane] = {};
    });
  }
  return lanes.sum(values);
}

/// The sum of term(k) over [begin, end), shared among the lanes in a fixed way.
template <class T, class Lanes, class Term>
KOKKOS_FORCEINLINE_FUNCTION T sum_over(const Lanes& lanes, std::int64_t begin, std::int64_t end, Term term) {
  PerLane<Lanes, T> sums;
  lanes.each(lane_count, [&](int lane) { sums[lane] = T(); });
  KSPARSE_UNROLL_BY_8
  for (; begin + lane_count <= end; begin += lane_count) {
    lanes.each(lane_count, [&](int lane) { sums[lane] += term(begin + lane); });
  }
  lanes.each(static_cast<int>(end - begin), [&](int lane) { sums[lane] += term(begin + lane); });
  return lanes.sum(sums);
}

}  // namespace ksparse::detail
