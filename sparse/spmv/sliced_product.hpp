#pragma once

// A matrix in sliced storage or in bands, and its product with vectors.
//
// If the rows come in nodes with the same columns, as with several unknowns at each grid point, the rows and
// x are regrouped by unknown: position = (i mod size) * nodes + i / size. Offsets are then shared again.

#include <ksparse/spmv/operands.hpp>
#include <ksparse/storage/band_kernel.hpp>
#include <ksparse/storage/inspect.hpp>
#include <ksparse/storage/slice_builder.hpp>
#include <ksparse/support/labels.hpp>

namespace ksparse::detail {

template <class Device>
Array<int, Device> positions_by_node(const SpaceOf<Device>& space, int count, int size) {
  const auto positions = uninitialised<Array<int, Device>>("KokkosSparse::spmv::positions", count);
  Kokkos::parallel_for(
      "KokkosSparse::spmv::regroup_columns", range(space, count), KOKKOS_LAMBDA(std::int64_t index) {
        const auto k = static_cast<int>(index);
        positions(k) = k % size * (count / size) + k / size;
      });
  return positions;
}

template <class Value, class Device>
struct SlicedProduct {
  using Space = SpaceOf<Device>;

  Slicing<Device> slicing;
  SlicedMatrix<Value, Device> matrix;
  Array<int, Device> column_positions;  // empty unless regrouped
  BandMatrix<Value, Device> bands;      // instead of all these, if not empty

  explicit SlicedProduct(BandMatrix<Value, Device> symmetric) : bands(std::move(symmetric)) {}

  /// The values are left to copy_values.
  SlicedProduct(const Space& space, const Pattern& a, std::int64_t longest_row) {
    const auto build = [&](int node_size) {
      slicing = slice_by_node<Device>(space, a, longest_row, node_size);
      column_positions =
          node_size > 1 ? positions_by_node<Device>(space, a.cols, node_size) : Array<int, Device>();
      return build_sliced_pattern(space, a, slicing, {Part::whole, data_or_null(column_positions), a.cols},
                                  a.cols);
    };
    const int node_size = longest_row <= longest_short_row ? find_node_size<Device>(space, a) : 1;
    SlicedPattern<Device> pattern = build(node_size);
    // Without shared offsets, regrouping only scatters the columns.
    if (node_size > 1 && 2 * pattern.summary.shared_offsets < a.entries) {
      pattern = {};
      pattern = build(1);
    }
    matrix = SlicedMatrix<Value, Device>(pattern);
    slicing.spans = {};
  }

  std::size_t bytes() const {
    return slicing.bytes() + matrix.bytes() + bytes_of(column_positions) + bands.bytes();
  }

  /// conj(A) x is taken as conj(A conj(x)).
  template <class Scalar>
  void apply(const Space& space, const Operands<Scalar>& operands, Scratch<Device>& scratch) const {
    const Vectors<const Scalar>& x = operands.x;
    if (x.count > 1 && takes_vectors_singly(matrix.pattern.summary)) {
      for (std::int64_t j = 0; j < x.count; ++j) {
        apply<Scalar>(space, {operands.alpha, x.only(j), operands.beta, operands.y.only(j), operands.mode},
                      scratch);
      }
      return;
    }
    const bool conjugated = is_complex<Value> && is_conjugated(operands.mode);
    const bool packed = conjugated || x.row_stride != 1 || column_positions.size() > 0;
    const std::int64_t stride = packed ? work_stride(x.rows) : 0;
    Scalar* work = scratch.template reserve<Scalar>("KokkosSparse::spmv::work", space,
                                                    (stride + slicing.whole.segments) * x.count);
    const Transfer<Scalar> pack{x,
                                nullptr,
                                {work, x.rows, x.count, 1, stride},
                                data_or_null(column_positions),
                                x.rows,
                                conjugated ? Arrival::conjugated : Arrival::copied};
    const Operand<Scalar> operand{packed ? work : x.data, packed ? stride : x.stride, x.count,
                                  work + stride * x.count};
    const ProductUpdate<Scalar> update{
        operands.alpha, operands.beta, operands.y.read_only(), operands.y, data_or_null(slicing.rows),
        conjugated};
    const Work traffic = matrix.work(x.count) + bands.work(x.count) + operands.work() +
                         Work{1.0 * bytes_of(slicing.rows), 0} + pack.work() * (packed ? 1 : 0);
    Sequence<Space>::run(
        label("KokkosSparse::spmv::sliced", letter_of(operands.mode)), space, traffic, [&](auto& sequence) {
          sequence.start_early();
          if (packed) pack.launch(sequence, 0);
          if (!bands.empty()) return launch_bands(sequence, bands, operand, update);
          launch_stage(sequence, matrix, slicing, slicing.whole, Travel::forward, operand, update);
        });
  }
};

}  // namespace ksparse::detail
