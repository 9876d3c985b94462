#pragma once

// Integer results of a set-up kernel, gathered by atomics. Their order does not matter, so they are exact.

#include <ksparse/backend/backend.hpp>
#include <ksparse/support/memory.hpp>

namespace ksparse::detail {

inline constexpr Count none_found = ~Count{0};

template <class Device>
Array<Count, Device> make_tally(const SpaceOf<Device>& space, const std::vector<Count>& initial) {
  return to_device<Device>("KokkosSparse::support::tally", space, initial);
}

/// Reads a value that other threads may be writing.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T peek(const T& value) {
  return *static_cast<const volatile T*>(&value);
}

// On CUDA, Kokkos 4 and 5 make their atomics on Count from loops of compare-and-swap, which take minutes
// under contention. So even the portable back end has CUDA's own there.

#ifdef __CUDA_ARCH__
/// Lets one of the lanes that are here for the same `target` do the atomic for them all. Those on one address
/// take a nanosecond each.
template <class Combine, class Atomic>
__device__ __forceinline__ void once_for_warp(Count& target, Count value, Combine combine, Atomic atomic) {
  constexpr unsigned all = 0xffffffffU;
  const auto address = reinterpret_cast<Count>(&target);
  if (__activemask() == all && __all_sync(all, address == __shfl_sync(all, address, 0))) {
    for (int distance = 16; distance > 0; distance /= 2)
      value = combine(value, __shfl_xor_sync(all, value, distance));
    if ((threadIdx.x + threadIdx.y * blockDim.x) % 32 != 0) return;
  }
  atomic(value);
}
#endif

KOKKOS_FORCEINLINE_FUNCTION void keep_least(Count& least, Count value) {
  if (value >= peek(least)) return;
#ifdef __CUDA_ARCH__
  atomicMin(&least, value);
#else
  Kokkos::atomic_fetch_min(&least, value);
#endif
}

/// For many targets. It does not wait to read the old value.
KOKKOS_FORCEINLINE_FUNCTION void keep_least(int& least, int value) {
#ifdef __CUDA_ARCH__
  atomicMin(&least, value);
#else
  Kokkos::atomic_fetch_min(&least, value);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION void keep_greatest(Count& greatest, Count value) {
#ifdef __CUDA_ARCH__
  once_for_warp(
      greatest, value, [](Count a, Count b) { return a < b ? b : a; },
      [&](Count own) {
        if (own > peek(greatest)) atomicMax(&greatest, own);
      });
#else
  if (value > peek(greatest)) Kokkos::atomic_fetch_max(&greatest, value);
#endif
}

KOKKOS_FORCEINLINE_FUNCTION void add_to(Count& total, Count value) {
#ifdef __CUDA_ARCH__
  once_for_warp(
      total, value, [](Count a, Count b) { return a + b; },
      [&](Count own) {
        if (own != 0) atomicAdd(&total, own);
      });
#else
  if (value != 0) Kokkos::atomic_add(&total, value);
#endif
}

/// Gives each caller the next number.
KOKKOS_FORCEINLINE_FUNCTION Count draw(Count& counter) {
#ifdef __CUDA_ARCH__
  return atomicAdd(&counter, Count{1});
#else
  return Kokkos::atomic_fetch_add(&counter, Count{1});
#endif
}

/// Mixes two words into one.
KOKKOS_FORCEINLINE_FUNCTION Count mix(Count a, Count b) {
  return folded_product(a ^ 0x9e3779b97f4a7c15ULL, (b + 1) * 0xd6e8feb86659fd93ULL);
}

/// Like mix, but with no pattern left between neighbouring arguments.
KOKKOS_FORCEINLINE_FUNCTION Count scramble(Count a, Count b) { return mix(mix(a, b), 0x2545f4914f6cdd1dULL); }

}  // namespace ksparse::detail
