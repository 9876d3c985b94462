#pragma once

// The lanes that share one row: here a single thread. CUDA's groups have the same interface.

#include <ksparse/backend/compiler.hpp>

namespace ksparse::detail {

/// A lane takes the entries rank, rank + size, ... of its row. All lanes of a group call a function
/// together, and all get the result.
struct SingleLane {
  static constexpr int rank = 0;
  static constexpr int size = 1;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sum(T value) const {
    return value;
  }
  KOKKOS_FORCEINLINE_FUNCTION int least(int value) const { return value; }
  KOKKOS_FORCEINLINE_FUNCTION float greatest(float value) const { return value; }
  /// Appends the items that are kept, in the lanes' order. It may overwrite the place after them.
  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION void append(T* list, int& length, const T& item, int is_kept) const {
    list[length] = item;
    length += is_kept;
  }
  /// After it, each lane sees what the others have written.
  KOKKOS_FORCEINLINE_FUNCTION void sync() const {}
  KOKKOS_FORCEINLINE_FUNCTION bool leads() const { return true; }
};

}  // namespace ksparse::detail
