#pragma once

// What differs between a compiler's pass for the host and its pass for a GPU.

#include <ksparse/support/scalar.hpp>

/// Defined where the tuned CUDA back end is built. KSPARSE_PORTABLE puts the portable one in place of all
/// others.
#if defined(KOKKOS_ENABLE_CUDA) && !defined(KSPARSE_PORTABLE)
#define KSPARSE_CUDA
#endif

/// Defined in the host's pass. It guards code that a GPU's compiler cannot parse, such as SIMD types.
#if !defined(__CUDA_ARCH__) && !defined(__HIP_DEVICE_COMPILE__) && !defined(__SYCL_DEVICE_ONLY__)
#define KSPARSE_HOST_PASS
#endif

#ifdef __CUDA_ARCH__
#define KSPARSE_UNROLL _Pragma("unroll")
#define KSPARSE_UNROLL_BY_4 _Pragma("unroll 4")
#define KSPARSE_UNROLL_BY_8 _Pragma("unroll 8")
#else
#define KSPARSE_UNROLL
#define KSPARSE_UNROLL_BY_4
#define KSPARSE_UNROLL_BY_8
#endif

/// Before a loop whose turns do not depend on each other. Clang would warn wherever it cannot follow.
#if defined(_OPENMP) && defined(KSPARSE_HOST_PASS) && !defined(__clang__)
#define KSPARSE_SIMD _Pragma("omp simd")
#else
#define KSPARSE_SIMD
#endif

namespace ksparse::detail {

#ifdef KSPARSE_HOST_PASS
inline constexpr bool in_host_pass = true;
#else
inline constexpr bool in_host_pass = false;
#endif

using Count = unsigned long long;  // the 64-bit type of CUDA's atomics

/// Each launch of a kernel names this type, so only kernels that a file really compiles are refused.
template <class Kernel>
struct RequireIeeeArithmetic {
#if defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__
  static_assert(
      sizeof(Kernel) == 0,
      "ksparse's kernels test for Inf and NaN, which -ffast-math and -ffinite-math-only remove. Add "
      "-fno-finite-math-only to this file, or use only the precompiled types in it");
#endif
};

/// A load of what the kernel does not write, which a GPU may then start ahead of earlier stores.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION T read_only(const T* address) {
#ifdef __CUDA_ARCH__
  if constexpr (std::is_arithmetic_v<T>) return __ldg(address);
#endif
  return *address;
}

KOKKOS_FORCEINLINE_FUNCTION int lowest_clear_bit(Count bits) {
#ifdef __CUDA_ARCH__
  return __ffsll(static_cast<long long>(~bits)) - 1;
#else
  return __builtin_ctzll(~bits);
#endif
}

/// The two halves of the 128-bit product, joined by exclusive or.
KOKKOS_FORCEINLINE_FUNCTION Count folded_product(Count a, Count b) {
#if defined(__CUDA_ARCH__)
  return (a * b) ^ __umul64hi(a, b);
#elif defined(KSPARSE_HOST_PASS)
  const auto product = static_cast<__uint128_t>(a) * b;
  return static_cast<Count>(product) ^ static_cast<Count>(product >> 64);
#else
  constexpr Count low = 0xffffffffU;
  const Count middle = (a >> 32) * (b & low) + ((a & low) * (b & low) >> 32);
  return (a * b) ^
         ((a >> 32) * (b >> 32) + (middle >> 32) + (((a & low) * (b >> 32) + (middle & low)) >> 32));
#endif
}

}  // namespace ksparse::detail
