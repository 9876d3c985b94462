#pragma once

// In DIA a slot without an entry holds -0, and an entry of -0 is kept as +0. So padding needs
// no masks. It is multiplied too, and a sum that comes out as a NaN is redone without it.

#include <ksparse/support/scalar.hpp>

#include <cstring>

namespace ksparse::detail {

inline constexpr int most_diagonals = 127;

template <class Stored>
KOKKOS_FORCEINLINE_FUNCTION Stored padding() {
  return -Stored();
}

template <class Stored, class Value>
KOKKOS_FORCEINLINE_FUNCTION Stored as_entry(const Value& value) {
  return convert<Stored>(value) + Stored();
}

template <class Stored>
KOKKOS_FORCEINLINE_FUNCTION bool is_padding(const Stored& value) {
  using Bits = std::conditional_t<sizeof(RealOf<Stored>) == 8, std::uint64_t, std::uint32_t>;
  const RealOf<Stored> real = real_part(value);
  Bits bits = 0;
  memcpy(&bits, &real, sizeof bits);
  return bits == Bits{1} << (8 * sizeof bits - 1);
}

}  // namespace ksparse::detail
