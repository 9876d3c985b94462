#pragma once

// A CPU's requests for memory that it will soon read. Hardware prefetch alone stops at each page, and falls
// behind on many streams.

#include <ksparse/storage/slicing.hpp>

namespace ksparse::detail {

/// How many rows ahead vectors are fetched.
inline constexpr int vector_lead = 3 * lane_count;

/// Asks for a matrix's stream well ahead of its loads.
inline void prefetch_ahead(const void* address, int bytes) {
  constexpr int distance = 2048;
  for (int at = 0; at < bytes; at += 64)
    __builtin_prefetch(static_cast<const char*>(address) + distance + at);
}

/// Asks for a CSR row, which in sweep order is far from the one before. Short rows all take as many requests,
/// which spares a branch.
template <class T>
inline void prefetch_row(const T* row, int length) {
  constexpr int line = 64 / sizeof(T);
  for (int k = 0; k < greater(length, 32) + line; k += line) __builtin_prefetch(row + lesser(k, length));
}

/// Asks for the slice of a vector, or of a null one, that a sweep reaches soon after the row `first`.
template <class T>
KOKKOS_FORCEINLINE_FUNCTION void prefetch_vector([[maybe_unused]] const T* values,
                                                 [[maybe_unused]] std::int64_t first,
                                                 [[maybe_unused]] Travel travel) {
#ifndef __CUDA_ARCH__
  for (std::size_t k = 0; values != nullptr && k < lane_count; k += 64 / sizeof(T))
    __builtin_prefetch(values + first + (travel == Travel::forward ? vector_lead : -vector_lead) + k);
#endif
}

}  // namespace ksparse::detail
