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
  KOKKOS_FORCEINLINE_FUNCTION void expect(const T*, std::int64_t) const {}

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

  /// The sum over aligned groups of `width` lanes, in every lane of the group.
  template <class T>
  __device__ __forceinline__ T sum(Values<T>& values, int width = lane_count) const {
    auto real = real_part(values.own);
    auto imaginary = imaginary_part(values.own);
    for (int distance = width / 2; distance > 0; distance /= 2) {
      real += __shfl_xor_sync(all, real, distance);
      if constexpr (is_complex<T>) imaginary += __shfl_xor_sync(all, imaginary, distance);
    }
    return from_parts<T>(real, imaginary);
  }

  template <class T>
  __device__ __forceinline__ T read(Values<T>& values, int from) const {
    return __shfl_sync(all, +values.own, from);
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

template <class Lanes, class T>
using PerLane = typename Lanes::template Values<T>;

/// values[lane] for the first `count` lanes, or `absent` if `values` is null.
template <class T, class Lanes, class Given>
KOKKOS_FORCEINLINE_FUNCTION PerLane<Lanes, T> load(const Lanes& lanes, int count, const Given* values,
                                                   std::int64_t first, T absent = T()) {
  PerLane<Lanes, T> loaded;
  if (values == nullptr) {
    lanes.each(lane_count, [&](int lane) { loaded[lane] = absent; });
  } else {
    lanes.each(count, [&](int lane) { loaded[lane] = convert<T>(values[first + lane]); });
  }
  return loaded;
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
