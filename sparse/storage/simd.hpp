#pragma once

// What the CPU's inner loops share. It depends on the instruction set, so only the library's sources use it.

#include <ksparse/support/lanes.hpp>

#include <cstring>

namespace ksparse::detail {

#if defined(__AVX512F__)
inline constexpr int register_bytes = 64;
#elif defined(__AVX__)
inline constexpr int register_bytes = 32;
#else
inline constexpr int register_bytes = 16;
#endif

template <class Scalar>
using Sums = SimdLanes::Values<Scalar>;

/// One SIMD register of a real type, and one of integers as wide. Compilers leave the masked loop scalar.
template <class Real>
struct Register;
template <>
struct Register<double> {
  using Values [[gnu::vector_size(register_bytes)]] = double;
  using Bits [[gnu::vector_size(register_bytes)]] = std::int64_t;
  using Bit = std::int64_t;
};
template <>
struct Register<float> {
  using Values [[gnu::vector_size(register_bytes)]] = float;
  using Bits [[gnu::vector_size(register_bytes)]] = std::int32_t;
  using Bit = std::int32_t;
};

template <class Real, class Given>
inline auto load_register(const Given* given) {
  typename Register<Real>::Values loaded;
  if constexpr (std::is_same_v<Real, Given>) {
    std::memcpy(&loaded, given, sizeof loaded);
  } else {
    for (unsigned k = 0; k < sizeof loaded / sizeof(Real); ++k) loaded[k] = static_cast<Real>(given[k]);
  }
  return loaded;
}

/// Calls DO(Stored, Scalar) on each pair of a matrix's and its vectors' types.
#define KSPARSE_FOR_PRECISIONS(DO, Stored, Scalar) \
  DO(SingleOf<Stored>, SingleOf<Scalar>)           \
  DO(SingleOf<Stored>, Scalar)                     \
  DO(Stored, SingleOf<Scalar>)                     \
  DO(Stored, Scalar)
#define KSPARSE_FOR_SCALARS(DO)                               \
  KSPARSE_FOR_PRECISIONS(DO, double, double)                  \
  KSPARSE_FOR_PRECISIONS(DO, double, Kokkos::complex<double>) \
  KSPARSE_FOR_PRECISIONS(DO, Kokkos::complex<double>, Kokkos::complex<double>)

}  // namespace ksparse::detail
