#pragma once

// Lanes as SIMD loops of one CPU thread.

#include <ksparse/backend/portable/lanes.hpp>

namespace ksparse::detail {

/// The empty statement stops GCC from taking a function that only prefetches for one without effect.
[[gnu::always_inline]] inline void prefetch_line(const void* address) {
  __builtin_prefetch(address);
  asm volatile("");
}

struct SimdLanes : SerialLanes {
  template <class T>
  struct alignas(64) Values : SerialLanes::Values<T> {};

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each(int count, Visit visit) const {
    if (count != lane_count) return each_scalar(count, visit);
    KSPARSE_SIMD
    for (int lane = 0; lane < lane_count; ++lane) visit(lane);
  }

  /// Asks for the cache lines of 32 elements, which need not start on one.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void prefetch([[maybe_unused]] const T* first) const {
#ifdef KSPARSE_HOST_PASS
    for (std::size_t k = 0; k <= lane_count; k += 64 / sizeof(T)) prefetch_line(first + k);
#endif
  }
};

/// A sum for each row of a slice.
template <class Scalar>
using Sums = SimdLanes::Values<Scalar>;

}  // namespace ksparse::detail
