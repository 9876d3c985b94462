#pragma once

// A CrsMatrix or a BsrMatrix as the CSR arrays that set-up reads.

#include <ksparse/formats/inspect.hpp>
#include <ksparse/support/csr_arrays.hpp>

namespace ksparse::detail {

template <class Matrix, class = void>
inline constexpr bool is_block_matrix = false;
template <class Matrix>
inline constexpr bool is_block_matrix<Matrix, std::void_t<decltype(std::declval<Matrix>().blockDim())>> =
    true;

/// A CrsMatrix lends its own arrays.
template <class Matrix, bool = is_block_matrix<Matrix>>
struct PointRows {
  using Arrays = CsrOf<Matrix>;
  Arrays arrays;
  int block_size = 1;

  PointRows(const char* function, const SpaceOf<typename Arrays::Device>&, const Matrix& a)
      : arrays(borrow(function, a)) {}
};

/// Writes out the rows of a matrix whose entries are blocks of `size` x `size` values, each row by row.
template <class Value, class Ordinal, class Device>
KSPARSE_HAS_LAMBDA void expand_blocks(const SpaceOf<Device>& space, const Pattern& blocks, const Value* given,
                                      std::int64_t size, const Array<std::size_t, Device>& offsets,
                                      const Array<Ordinal, Device>& columns,
                                      const Array<Value, Device>& values) {
  Kokkos::parallel_for(
      "KokkosSparse::blocks::expand", range(space, blocks.rows * size), KOKKOS_LAMBDA(std::int64_t row) {
        const std::int64_t block_row = row / size;
        const std::int64_t within = row % size;
        std::int64_t at = (blocks.begin(block_row) * size + within * blocks.length(block_row)) * size;
        if (row == 0) offsets(0) = 0;
        for (std::int64_t k = blocks.begin(block_row); k < blocks.end(block_row); ++k) {
          for (std::int64_t j = 0; j < size; ++j, ++at) {
            columns(at) = static_cast<Ordinal>(blocks.column(k) * size + j);
            values(at) = given[(k * size + within) * size + j];
          }
        }
        offsets(row + 1) = at;
      });
}

/// A BsrMatrix is copied for as long as set-up needs it.
template <class Matrix>
struct PointRows<Matrix, true> {
  using Value = typename CsrOf<Matrix>::Value;
  using Ordinal = typename CsrOf<Matrix>::Ordinal;
  using Device = typename CsrOf<Matrix>::Device;
  using Arrays = Csr<Value, Ordinal, std::size_t, Device>;

  Arrays arrays{};
  int block_size;
  Array<std::size_t, Device> offsets;
  Array<Ordinal, Device> columns;
  Array<Value, Device> values;

  PointRows(const char* function, const SpaceOf<Device>& space, const Matrix& a) : block_size(a.blockDim()) {
    const std::int64_t size = block_size;
    const auto given = borrow(function, a, size * size);
    Pattern blocks = pattern_of(function, given);
    inspect_pattern(function, space, blocks, make_inspection_tally<Device>(space));
    arrays = {given.rows * size, given.cols * size, blocks.entries * size * size, nullptr, nullptr, nullptr};
    pattern_of(function, arrays);  // refuses too many rows before anything is allocated
    offsets = uninitialised<decltype(offsets)>("KokkosSparse::blocks::row_offsets", space, arrays.rows + 1);
    columns = uninitialised<decltype(columns)>("KokkosSparse::blocks::columns", space, arrays.entries);
    values = uninitialised<decltype(values)>("KokkosSparse::blocks::values", space, arrays.entries);
    expand_blocks(space, blocks, given.values, size, offsets, columns, values);
    arrays.row_offsets = offsets.data();
    arrays.columns = columns.data();
    arrays.values = values.data();
  }
};

}  // namespace ksparse::detail
