#pragma once

// The caller's matrix as the library sees it: borrowed CSR arrays, without constness or memory traits.

#include <ksparse/support/launch.hpp>
#include <ksparse/support/memory.hpp>
#include <ksparse/support/pattern.hpp>

#include <limits>

namespace ksparse::detail {

template <class ValueType, class OrdinalType, class OffsetType, class DeviceType>
struct Csr {
  using Value = ValueType;
  using Ordinal = OrdinalType;
  using Offset = OffsetType;
  using Device = DeviceType;

  std::int64_t rows;
  std::int64_t cols;
  std::int64_t entries;  // the length of `columns` and `values`, which may have room to spare
  const Offset* row_offsets;
  const Ordinal* columns;
  const Value* values;
};

template <class Matrix>
using CsrOf =
    Csr<std::remove_const_t<typename Matrix::value_type>, std::remove_const_t<typename Matrix::ordinal_type>,
        std::remove_const_t<typename Matrix::size_type>,
        Kokkos::Device<typename Matrix::execution_space, typename Matrix::memory_space>>;

/// Calls MACRO(EXTERN, Value, Offset) for the precompiled combinations. EXTERN is `extern` or empty.
#define KSPARSE_FOR_OFFSETS(MACRO, EXTERN, Value) MACRO(EXTERN, Value, int) MACRO(EXTERN, Value, std::size_t)
#define KSPARSE_FOR_PRECOMPILED(MACRO, EXTERN) \
  KSPARSE_FOR_OFFSETS(MACRO, EXTERN, double) KSPARSE_FOR_OFFSETS(MACRO, EXTERN, Kokkos::complex<double>)

template <class Value, class Offset>
using PrecompiledCsr = Csr<Value, int, Offset, DefaultDevice>;

/// Whether the library holds the code for this matrix with vectors of `Scalar`.
template <class Arrays, class Scalar = typename Arrays::Value>
inline constexpr bool is_precompiled =
    std::is_same_v<RealOf<Scalar>, double> && (std::is_same_v<Arrays, PrecompiledCsr<Scalar, int>> ||
                                               std::is_same_v<Arrays, PrecompiledCsr<Scalar, std::size_t>>);

/// The arrays of a CrsMatrix, or of a BsrMatrix whose blocks have `block_entries` values.
template <class Matrix>
CsrOf<Matrix> borrow(const char* function, const Matrix& a, std::int64_t block_entries = 1) {
  const auto entries = static_cast<std::int64_t>(a.graph.entries.extent(0));
  if (static_cast<std::int64_t>(a.values.extent(0)) < entries * block_entries) {
    refuse(function, "a.values", std::to_string(entries * block_entries) + " values",
           std::to_string(a.values.extent(0)));
  }
  return {a.numRows(), a.numCols(), entries, a.graph.row_map.data(), a.graph.entries.data(), a.values.data()};
}

template <class Arrays>
Pattern pattern_of(const char* function, const Arrays& a) {
  constexpr std::int64_t most = std::numeric_limits<int>::max() - 64;  // room for a slice past the last row
  if (a.rows > most || a.cols > most || a.cols < 0) {
    refuse(function, "a", "from 0 to " + std::to_string(most) + " rows and columns",
           std::to_string(a.rows) + " x " + std::to_string(a.cols));
  }
  return {static_cast<int>(a.rows), static_cast<int>(a.cols), a.entries, Indices(a.row_offsets),
          Indices(a.columns)};
}

}  // namespace ksparse::detail
