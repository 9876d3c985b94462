#pragma once

// A CSR pattern in device memory, whatever the caller's index types. Set-up is written against this one type,
// so that it is compiled once for each device.

#include <ksparse/support/kokkos.hpp>

namespace ksparse::detail {

/// `map[index]`, where a null map is the identity.
KOKKOS_FORCEINLINE_FUNCTION int mapped(const int* map, std::int64_t index) {
  return map != nullptr ? map[index] : static_cast<int>(index);
}

/// Indices of 32 or 64 bits.
struct Indices {
  const void* data = nullptr;
  bool wide = false;

  Indices() = default;
  template <class Index>
  explicit Indices(const Index* indices) : data(indices), wide(sizeof(Index) == 8) {
    static_assert(sizeof(Index) == 4 || sizeof(Index) == 8, "ordinals and offsets have 32 or 64 bits");
  }

  /// Calls use(indices) with their real type, which keeps the test out of its loops.
  template <class Use>
  KOKKOS_FORCEINLINE_FUNCTION void visit(Use use) const {
    wide ? use(static_cast<const std::int64_t*>(data)) : use(static_cast<const std::int32_t*>(data));
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t operator[](std::int64_t k) const {
    using Wide [[gnu::may_alias]] = std::int64_t;  // the caller's may be long long
    return wide ? static_cast<const Wide*>(data)[k] : static_cast<const std::int32_t*>(data)[k];
  }
};

struct Pattern {
  int rows = 0;
  int cols = 0;
  std::int64_t entries = 0;
  Indices row_offsets;
  Indices columns;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t begin(std::int64_t row) const { return row_offsets[row]; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t end(std::int64_t row) const { return row_offsets[row + 1]; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t length(std::int64_t row) const { return end(row) - begin(row); }
  KOKKOS_FORCEINLINE_FUNCTION int column(std::int64_t k) const { return static_cast<int>(columns[k]); }

  /// Whether the row's columns are row + offsets[0], ... row + offsets[count - 1], as in most rows of a grid.
  KOKKOS_FORCEINLINE_FUNCTION bool has_offsets(int row, const int* offsets, int count) const {
    if (length(row) != count) return false;
    int differs = 0;
    columns.visit([&, first = begin(row)](const auto* given) {
      for (int k = 0; k < count; ++k) differs |= (static_cast<int>(given[first + k]) - row) ^ offsets[k];
    });
    return differs == 0;
  }
};

}  // namespace ksparse::detail
