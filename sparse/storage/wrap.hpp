#pragma once

#include <ksparse/support/error.hpp>
#include <ksparse/support/memory.hpp>

#include <limits>

namespace ksparse {

/// A matrix on arrays that the caller owns.
template <class Value, class Ordinal, class Offset, class Device = DefaultDevice>
using WrappedCsr = KokkosSparse::CrsMatrix<const Value, Ordinal, typename Device::device_type,
                                           Kokkos::MemoryTraits<Kokkos::Unmanaged>, Offset>;

/// Wraps raw CSR arrays, counted from 0, without a copy. They must be in the memory of `Device`, which may
/// also be an execution space, and must outlive the result.
template <class Device = DefaultDevice, class Offset, class Ordinal, class Value>
WrappedCsr<Value, Ordinal, Offset, Device> wrap_csr(std::int64_t rows, std::int64_t cols,
                                                    std::int64_t entries, const Offset* row_offsets,
                                                    const Ordinal* columns, const Value* values) {
  using Matrix = WrappedCsr<Value, Ordinal, Offset, Device>;
  using Graph = typename Matrix::staticcrsgraph_type;
  constexpr std::int64_t most = std::numeric_limits<Ordinal>::max();
  if (rows < 0 || cols < 0 || entries < 0 || rows > most || cols > most) {
    detail::refuse("wrap_csr", "rows, cols and entries", "sizes from 0 that the index types hold",
                   std::to_string(rows) + ", " + std::to_string(cols) + " and " + std::to_string(entries));
  }
  if ((rows > 0 && row_offsets == nullptr) || (entries > 0 && (columns == nullptr || values == nullptr))) {
    detail::refuse("wrap_csr", "row_offsets, columns and values", "arrays", "a null pointer");
  }
  // A CrsMatrix has no const columns. The library never writes them.
  const Graph graph(typename Graph::entries_type(const_cast<Ordinal*>(columns), entries),
                    typename Graph::row_map_type(row_offsets, rows > 0 ? rows + 1 : 0));
  return Matrix("KokkosSparse::wrap_csr::matrix", static_cast<Ordinal>(cols),
                typename Matrix::values_type(values, entries), graph);
}

/// The same for three contiguous Views of rank 1 in one memory space.
template <class Offsets, class Columns, class Values>
auto wrap_csr(std::int64_t cols, const Offsets& row_offsets, const Columns& columns, const Values& values) {
  static_assert(std::is_same_v<typename Offsets::memory_space, typename Values::memory_space> &&
                    std::is_same_v<typename Columns::memory_space, typename Values::memory_space>,
                "the three Views are in one memory space");
  if (!row_offsets.span_is_contiguous() || !columns.span_is_contiguous() || !values.span_is_contiguous()) {
    detail::refuse("wrap_csr", "row_offsets, columns and values", "contiguous Views", "a strided one");
  }
  if (values.size() != columns.size()) {
    detail::refuse("wrap_csr", "values", std::to_string(columns.size()) + " values",
                   std::to_string(values.size()));
  }
  return wrap_csr<typename Values::device_type>(row_offsets.size() > 0 ? row_offsets.size() - 1 : 0, cols,
                                                columns.size(), row_offsets.data(), columns.data(),
                                                values.data());
}

}  // namespace ksparse
