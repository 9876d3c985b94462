#pragma once

// The caller's matrix and vectors in the one form that Multigrid and Chebyshev are compiled for: double
// precision, 32-bit columns, 64-bit offsets, and one contiguous vector at a time.

#include <ksparse/formats/inspect.hpp>
#include <ksparse/multigrid/block_matrix.hpp>
#include <ksparse/multigrid/options.hpp>
#include <ksparse/support/csr_arrays.hpp>

#include <functional>

namespace ksparse::detail {

/// `Value` is double or its complex form. The caller's values are one of the two arrays.
template <class Value>
struct GivenMatrix {
  Pattern pattern;
  const Value* values = nullptr;
  const SingleOf<Value>* singles = nullptr;

  /// Small against the matrix, so that little is wasted, and large enough that few allocations are made.
  std::size_t slab_bytes(double share) const {
    return 4096 + static_cast<std::size_t>(share * static_cast<double>(pattern.entries * sizeof(Value)));
  }
};

template <class Arrays>
GivenMatrix<DoubleOf<typename Arrays::Value>> given_matrix(const char* function, const Arrays& a) {
  require_square(function, a.rows, a.cols);
  if constexpr (std::is_same_v<RealOf<typename Arrays::Value>, double>) {
    return {pattern_of(function, a), a.values, nullptr};
  } else {
    return {pattern_of(function, a), nullptr, a.values};
  }
}

/// The caller's rows, in any order and with any duplicates. The pattern must have been inspected. Arrays that
/// have the right type are borrowed.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA BlockMatrix<Value> plain_rows(Workspace<Device>& work, const GivenMatrix<Value>& given) {
  const Pattern a = given.pattern;
  auto* offsets = work.template take<std::int64_t>(a.rows + 1LL);
  for_each_row(
      "KokkosSparse::multigrid::copy[offsets]", work.space, {a.rows + 1LL, 0},
      KOKKOS_LAMBDA(std::int64_t row) { offsets[row] = row > 0 ? a.begin(row) : 0; });
  BlockMatrix<Value> rows{
      {a.rows, a.cols, a.entries, offsets, static_cast<const int*>(a.columns.data)}, 1, 1, given.values};
  if (a.columns.wide) {
    int* columns = work.template take<int>(a.entries);
    for_each_row(
        "KokkosSparse::multigrid::copy[columns]", work.space, {a.entries, 0},
        KOKKOS_LAMBDA(std::int64_t k) { columns[k] = a.column(k); });
    rows.columns = columns;
  }
  if (given.singles != nullptr) {
    Value* values = work.template take<Value>(a.entries);
    copy_elements(work.space, values, given.singles, a.entries);
    rows.values = values;
  }
  return rows;
}

/// What plans and smoothers are compiled for.
template <class Value, class Device>
using LevelCsr = Csr<Value, int, std::size_t, Device>;

/// A block matrix as plain CSR. It borrows the values.
template <class Device, class Value>
KSPARSE_HAS_LAMBDA LevelCsr<Value, Device> as_csr(Workspace<Device>& work, const BlockMatrix<Value>& a) {
  const std::int64_t rows = a.point_rows();
  const std::int64_t entries = a.point_entries();
  if (a.is_scalar())
    return {rows, rows, entries, reinterpret_cast<const std::size_t*>(a.offsets), a.columns, a.values};
  auto* offsets = work.template take<std::size_t>(rows + 1);
  int* columns = work.template take<int>(entries);
  share_each_row(
      "KokkosSparse::multigrid::expand_blocks", work.space, {rows, entries},
      KOKKOS_LAMBDA(const Group<Device>& lanes, std::int64_t row) {
        const NodeRow at(row, a.height);
        const std::int64_t start = a.start(at.node, at.within);
        for (int k = lanes.rank, length = a.length(at.node); k < length; k += lanes.size) {
          const int first = a.columns[a.begin(at.node) + k] * a.width;
          for (int j = 0; j < a.width; ++j) columns[start + std::int64_t{k} * a.width + j] = first + j;
        }
        if (lanes.leads()) offsets[row] = start;
        if (lanes.leads() && row + 1 == rows) offsets[rows] = entries;
      });
  return {rows, rows, entries, offsets, columns, a.values};
}

/// Copies a vector between the caller's type and layout and the engine's. With a real matrix, `part` says
/// which part of a complex vector is meant.
template <class Value, class Scalar>
struct ConvertVector {
  static constexpr bool splits = is_complex<Scalar> && !is_complex<Value>;

  const Scalar* from;  // or null, to copy to the caller
  Scalar* to;
  std::int64_t stride;
  Value* own;
  int part;

  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row) const {
    if constexpr (splits) {
      if (from != nullptr) {
        own[row] = part == 0 ? from[row * stride].real() : from[row * stride].imag();
      } else {
        reinterpret_cast<RealOf<Scalar>*>(to + row * stride)[part] = static_cast<RealOf<Scalar>>(own[row]);
      }
    } else if (from != nullptr) {
      own[row] = convert<Value>(from[row * stride]);
    } else {
      to[row * stride] = convert<Scalar>(own[row]);
    }
  }
};

/// Checks the arguments of an apply, and calls improve(b, x, guess) for each vector and each sweep.
template <class Value, class Device, class Scalar>
void apply_by_columns(const char* function, const SpaceOf<Device>& space, std::int64_t rows,
                      const Vectors<const Scalar>& b, const Vectors<Scalar>& x, const SweepOptions& options,
                      Scratch<Device>& scratch,
                      const std::function<void(const Value*, Value*, Guess)>& improve) {
  if (options.sweeps < 1) refuse(function, "options.sweeps", "1 or more", std::to_string(options.sweeps));
  if (options.direction != Direction::symmetric || options.omega)
    refuse(function, "options", "no direction or omega, which only Gauss-Seidel has", "one");
  require_shape(function, "b", b, rows, b.count);
  require_shape(function, "x", x, rows, b.count);
  require_apart(function, "b and x", x, b);
  const auto repeat = [&](const Value* own_b, Value* own_x) {
    for (int sweep = 0; sweep < options.sweeps; ++sweep)
      improve(own_b, own_x, sweep == 0 ? options.guess : Guess::given);
  };
  using Convert = ConvertVector<Value, Scalar>;
  const auto copy = [&](const Convert& kernel) {
    for_each_row("KokkosSparse::multigrid::convert", space, {rows, 0}, kernel);
  };
  for (std::int64_t j = 0; j < b.count && rows > 0; ++j) {
    if constexpr (std::is_same_v<Scalar, Value>) {
      if (b.row_stride == 1 && x.row_stride == 1) {
        repeat(b.column(j), x.column(j));
        continue;
      }
    }
    Value* own_b =
        scratch.template reserve<Value>("KokkosSparse::multigrid::vectors", space, 2 * work_stride(rows));
    Value* own_x = own_b + work_stride(rows);
    for (int part = 0; part < (Convert::splits ? 2 : 1); ++part) {
      copy({b.column(j), nullptr, b.row_stride, own_b, part});
      if (options.guess == Guess::given) copy({x.column(j), nullptr, x.row_stride, own_x, part});
      repeat(own_b, own_x);
      copy({nullptr, x.column(j), x.row_stride, own_x, part});
    }
  }
}

}  // namespace ksparse::detail
