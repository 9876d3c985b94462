#pragma once

// What the CPU's inner loops share. It depends on the instruction set, so only the library's sources use it.

#include <ksparse/backend/host/lanes.hpp>

#include <cmath>
#include <cstring>
#include <utility>

namespace ksparse::detail {

#if defined(__AVX512F__)
inline constexpr int register_bytes = 64;
#elif defined(__AVX__)
inline constexpr int register_bytes = 32;
#else
inline constexpr int register_bytes = 16;
#endif

template <class Visit, int... K>
[[gnu::always_inline]] inline void each_of(std::integer_sequence<int, K...>, [[maybe_unused]] Visit visit) {
  (visit(std::ptrdiff_t{K}), ...);
}

/// Calls visit(k) on each k below `Count`. A loop would leave an array of registers in memory.
template <int Count, class Visit>
[[gnu::always_inline]] inline void unrolled(Visit visit) {
  each_of(std::make_integer_sequence<int, Count>(), visit);
}

/// Calls visit(r) on each register of 32 lanes.
template <class Real, class Visit>
[[gnu::always_inline]] inline void each_register(Visit visit) {
  unrolled<lane_count * sizeof(Real) / register_bytes>(visit);
}

/// One SIMD register of a real type, and one of integers as wide; and the same with four elements. Compilers
/// leave the masked loop scalar.
template <class Real>
struct Register;
template <>
struct Register<double> {
  using Values [[gnu::vector_size(register_bytes)]] = double;
  using Bits [[gnu::vector_size(register_bytes)]] = std::int64_t;
  using Bit = std::int64_t;
  using Quad [[gnu::vector_size(4 * sizeof(double))]] = double;
  using QuadBits [[gnu::vector_size(4 * sizeof(double))]] = std::int64_t;
};
template <>
struct Register<float> {
  using Values [[gnu::vector_size(register_bytes)]] = float;
  using Bits [[gnu::vector_size(register_bytes)]] = std::int32_t;
  using Bit = std::int32_t;
  using Quad [[gnu::vector_size(4 * sizeof(float))]] = float;
  using QuadBits [[gnu::vector_size(4 * sizeof(float))]] = std::int32_t;
};

template <class Real, class Given>
inline auto load_register(const Given* given) {
  typename Register<Real>::Values loaded{};
  if constexpr (std::is_same_v<Real, Given>) {
    std::memcpy(&loaded, given, sizeof loaded);
  } else {
    for (unsigned k = 0; k < sizeof loaded / sizeof(Real); ++k) loaded[k] = static_cast<Real>(given[k]);
  }
  return loaded;
}

template <class Real>
inline auto splat(Real value) {
  return value - typename Register<Real>::Values{};
}

template <class Real>
inline void store_register(Real* target, typename Register<Real>::Values values) {
  std::memcpy(target, &values, sizeof values);
}

/// The r-th register of 32 lanes, with zeros where the mask has none.
template <class Real>
inline auto load_masked(const Real* given, std::uint32_t mask, std::ptrdiff_t r) {
  using Bits = typename Register<Real>::Bits;
  using Bit = typename Register<Real>::Bit;
  constexpr std::ptrdiff_t size = register_bytes / sizeof(Real);
  Bits bits{};
  for (int k = 0; k < size; ++k) bits[k] = static_cast<Bit>(std::uint64_t{1} << (r * size + k));
  const Bits present = ((Bits{} + static_cast<Bit>(mask)) & bits) == bits;
  return (typename Register<Real>::Values)((Bits)load_register<Real>(given + r * size) & present);
}

template <class Values>
inline bool has_nan_in(Values values) {
  auto total = values[0];
  for (std::size_t k = 1; k < sizeof values / sizeof total; ++k) total += values[k];
  return std::isnan(total);  // also for opposite infinities, which does no harm
}

template <class Scalar>
inline bool has_nan(const Sums<Scalar>& sums) {
  using Real = RealOf<Scalar>;
  typename Register<Real>::Bits found{};
  const auto* parts = reinterpret_cast<const Real*>(sums.lane);
  for (std::size_t k = 0; k < lane_count * (is_complex<Scalar> ? 2 : 1); k += register_bytes / sizeof(Real)) {
    const auto loaded = load_register<Real>(parts + k);
    found |= loaded != loaded;  // NOLINT(misc-redundant-expression)
  }
  typename Register<Real>::Bit any = 0;
  for (std::size_t k = 0; k < register_bytes / sizeof(Real); ++k) any |= found[k];
  return any != 0;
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
