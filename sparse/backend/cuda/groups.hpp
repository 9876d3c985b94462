#pragma once

// The lanes that share one row on CUDA: an aligned part of a warp.

#include <ksparse/backend/cuda/sequence.hpp>

namespace ksparse::detail {

inline constexpr int entries_per_group_lane = 4;  // the loads that an unrolled loop has in flight

/// Outside device code its members only let a kernel's body compile.
struct SubWarp {
  int rank;
  int size;  // a power of two
  unsigned mask;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sum(T value) const {
    auto real = real_part(value);
    auto imaginary = imaginary_part(value);
    for (int distance = size / 2; distance > 0; distance /= 2) {
      real += across(real, distance);
      if (is_complex<T>) imaginary += across(imaginary, distance);
    }
    return from_parts<T>(real, imaginary);
  }
  KOKKOS_FORCEINLINE_FUNCTION int least(int value) const {
    for (int distance = size / 2; distance > 0; distance /= 2) value = lesser(value, across(value, distance));
    return value;
  }
  KOKKOS_FORCEINLINE_FUNCTION float greatest(float value) const {
    for (int distance = size / 2; distance > 0; distance /= 2)
      value = greater(value, across(value, distance));
    return value;
  }
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void append([[maybe_unused]] T* list, [[maybe_unused]] int& length,
                                          [[maybe_unused]] const T& item,
                                          [[maybe_unused]] int is_kept) const {
#ifdef __CUDA_ARCH__
    sync();
    const unsigned kept = __ballot_sync(mask, is_kept) & mask;
    if (is_kept != 0) list[length + __popc(kept & ((1U << threadIdx.x % lane_count) - 1))] = item;
    length += __popc(kept);
#endif
  }
  KOKKOS_FORCEINLINE_FUNCTION void sync() const {
#ifdef __CUDA_ARCH__
    __syncwarp(mask);
#endif
  }
  KOKKOS_FORCEINLINE_FUNCTION bool leads() const { return rank == 0; }

 private:
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T across(T value, [[maybe_unused]] int distance) const {
#ifdef __CUDA_ARCH__
    return __shfl_xor_sync(mask, value, distance);
#else
    return value;
#endif
  }
};

#ifdef KSPARSE_CUDA
template <class Kernel>
struct OnSubWarps {
  static constexpr int resident_warps = detail::resident_warps<Kernel>;

  std::int64_t rows;
  int shift;  // the logarithm of a group's size
  Kernel kernel;

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t warp) const {
    const int size = 1 << shift;
    const int rank = lanes.lane & (size - 1);
    const std::int64_t row = (warp * lane_count + lanes.lane) >> shift;
    lanes.await_previous_kernel();
    if (row < rows)
      kernel(SubWarp{rank, size, (WarpLanes::all >> (lane_count - size)) << (lanes.lane - rank)}, row);
  }
};

/// A lane gets a few entries, or only one while the rows are too few to fill the device.
template <class Kernel>
void launch_on_sub_warps(CudaSequence& sequence, std::int64_t rows, std::int64_t entries,
                         const Kernel& kernel) {
  int shift = 0;
  for (; (1 << shift) < lane_count; ++shift) {
    const std::int64_t lanes = rows << shift;
    if (entries <= lanes * (2 * lanes > CudaConstants::interleaved_workers ? entries_per_group_lane : 1))
      break;
  }
  sequence.launch(divide_up(rows << shift, lane_count), OnSubWarps<Kernel>{rows, shift, kernel});
}
#endif

}  // namespace ksparse::detail
