#pragma once

// The lanes that share one row: here a single thread. CUDA's groups have the same interface.

#include <ksparse/backend/compiler.hpp>

namespace ksparse::detail {

/// A lane takes the entries rank, rank + size, ... of its row. All lanes of a group call sum() and least()
/// together, and all get the result.
struct SingleLane {
  static constexpr int rank = 0;
  static constexpr int size = 1;

  template <class T>
  KOKKOS_FORCEINLINE_FUNCTION T sum(T value) const {
    return value;
  }
  KOKKOS_FORCEINLINE_FUNCTION int least(int value) const { return value; }
  KOKKOS_FORCEINLINE_FUNCTION bool leads() const { return true; }
};

}  // namespace ksparse::detail
