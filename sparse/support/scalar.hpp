#pragma once

// The four scalar types: float, double and their Kokkos::complex forms.

#include <ksparse/support/kokkos.hpp>

#include <cmath>
#include <complex>

namespace ksparse::detail {

template <int Value>
using Int = std::integral_constant<int, Value>;

template <class T>
struct ScalarTraits {
  using Real = T;
  using Single = float;
  using Double = double;
};

template <class T>
struct ScalarTraits<Kokkos::complex<T>> {
  using Real = T;
  using Single = Kokkos::complex<float>;
  using Double = Kokkos::complex<double>;
};

template <class T>
using RealOf = typename ScalarTraits<T>::Real;
template <class T>
using SingleOf = typename ScalarTraits<T>::Single;
template <class T>
using DoubleOf = typename ScalarTraits<T>::Double;
template <class T>
inline constexpr bool is_complex = !std::is_same_v<T, RealOf<T>>;

template <class T>
KOKKOS_FORCEINLINE_FUNCTION RealOf<T> real_part(const T& value) {
  if constexpr (is_complex<T>) {
    return value.real();
  } else {
    return value;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION RealOf<T> imaginary_part([[maybe_unused]] const T& value) {
  if constexpr (is_complex<T>) {
    return value.imag();
  } else {
    return 0;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T from_parts(double real, [[maybe_unused]] double imaginary) {
  if constexpr (is_complex<T>) {
    return T(static_cast<RealOf<T>>(real), static_cast<RealOf<T>>(imaginary));
  } else {
    return static_cast<T>(real);
  }
}

template <class To, class From>
KOKKOS_FORCEINLINE_FUNCTION To convert(const From& value) {
  static_assert(is_complex<To> || !is_complex<From>, "a complex matrix or factor needs complex vectors");
  if constexpr (std::is_same_v<To, From>) {
    return value;
  } else {
    return from_parts<To>(real_part(value), imaginary_part(value));
  }
}

template <class To, class Real>
To convert(const std::complex<Real>& value) {
  return convert<To>(Kokkos::complex<Real>(value.real(), value.imag()));
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION T conjugate(const T& value) {
  return from_parts<T>(real_part(value), -imaginary_part(value));
}

/// Re(conj(a) b)
template <class T>
KOKKOS_FORCEINLINE_FUNCTION double real_product(const T& a, const T& b) {
  const double real = static_cast<double>(real_part(a)) * real_part(b);
  if constexpr (is_complex<T>) {
    return real + static_cast<double>(a.imag()) * b.imag();
  } else {
    return real;
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION double magnitude(const T& value) {
  if constexpr (is_complex<T>) {
    return ::hypot(static_cast<double>(value.real()), static_cast<double>(value.imag()));
  } else {
    return ::fabs(static_cast<double>(value));
  }
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T lesser(T a, T b) {
  return b < a ? b : a;
}

template <class T>
KOKKOS_FORCEINLINE_FUNCTION constexpr T greater(T a, T b) {
  return a < b ? b : a;
}

KOKKOS_FORCEINLINE_FUNCTION constexpr std::int64_t divide_up(std::int64_t count, std::int64_t size) {
  return (count + size - 1) / size;
}

}  // namespace ksparse::detail
