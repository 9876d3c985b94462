#pragma once

// A CPU's requests for memory that it will soon read. Hardware prefetch alone stops at each page, and falls
// behind on many streams.

#include <ksparse/backend/host/lanes.hpp>

namespace ksparse::detail {

/// Asks for a matrix's stream well ahead of its loads.
inline void prefetch_ahead(const void* address, int bytes) {
  for (int at = 0; at < bytes; at += 64)
    prefetch_line(static_cast<const char*>(address) + HostConstants::prefetch_bytes + at);
}

/// Asks for a CSR row, which in sweep order is far from the one before. Short rows all take as many requests,
/// which spares a branch.
template <class T>
inline void prefetch_row(const T* row, int length) {
  constexpr int line = 64 / sizeof(T);
  for (int k = 0; k < greater(length, 32) + line; k += line) prefetch_line(row + lesser(k, length));
}

}  // namespace ksparse::detail
