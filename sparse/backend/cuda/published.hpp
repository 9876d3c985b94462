#pragma once

// Scalars that one warp writes while others wait for them. Each is its own flag, so no fence is needed.

#include <ksparse/backend/cuda/lanes.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

/// An unset scalar has all bits set, which is a NaN. A result with those bits is published as another NaN.
template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 8, long long, int>;

template <class Real>
__device__ __forceinline__ BitsOf<Real> bits_in(Real value) {
  BitsOf<Real> bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class Scalar>
__device__ __forceinline__ bool is_unset(const Scalar& x) {
  return bits_in(real_part(x)) == -1 || bits_in(imaginary_part(x)) == -1;
}

template <class Scalar>
__device__ __forceinline__ void publish(Scalar* target, const Scalar& x) {
  auto* parts = reinterpret_cast<volatile BitsOf<RealOf<Scalar>>*>(target);
  const auto distinct = [](auto bits) { return bits == -1 ? -2 : bits; };
  parts[0] = distinct(bits_in(real_part(x)));
  if (is_complex<Scalar>) parts[1] = distinct(bits_in(imaginary_part(x)));
}

template <class Scalar>
__device__ __forceinline__ void unset(Scalar* target) {
  auto* parts = reinterpret_cast<BitsOf<RealOf<Scalar>>*>(target);
  parts[0] = parts[is_complex<Scalar> ? 1 : 0] = -1;
}

/// Bypasses the L1 cache.
template <class Scalar>
__device__ __forceinline__ Scalar poll(const Scalar* source) {
  const auto* parts = reinterpret_cast<const volatile RealOf<Scalar>*>(source);
  if constexpr (is_complex<Scalar>) {
    return {+parts[0], +parts[1]};
  } else {
    return *parts;
  }
}

}  // namespace ksparse::detail
#endif
