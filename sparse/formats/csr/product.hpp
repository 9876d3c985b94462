#pragma once

// A plan's matrix in CSR.

#include <ksparse/formats/csr/kernel_cuda.hpp>
#include <ksparse/formats/product.hpp>

namespace ksparse::detail {

/// Writes the row and the column of each value.
template <int Size, bool InPlanes, class Value>
struct ListCsrSlots {
  CsrView<Value> a;
  int* rows;
  int* columns;

  KOKKOS_FUNCTION void operator()(std::int64_t node) const {
    for (std::int64_t k = a.offsets[node]; k < a.offsets[node + 1]; ++k) {
      for (int e = 0; e < Size * Size; ++e) {
        const std::int64_t at = a.template value_at<Size, InPlanes>(k, e % Size, e / Size);
        rows[at] = static_cast<int>(node) * Size + e % Size;
        columns[at] = a.columns[k] * Size + e / Size;
      }
    }
  }
};

template <class Value, class Device>
struct CsrProduct : ProductOrder<Device> {
  using Space = SpaceOf<Device>;

  CsrMatrix<Value, Device> matrix;

  CsrProduct() = default;
  CsrProduct(const Space& space, const Pattern& a, std::int64_t /*longest_row*/)
      : ProductOrder<Device>{unordered_schedule<Device>(a.rows), {}},
        matrix(space, a, this->schedule, {Part::whole, nullptr, a.cols}) {}
  CsrProduct(const Space& space, const Nodes<Device>& nodes)
      : ProductOrder<Device>{unordered_schedule<Device>(nodes.blocks.rows), {}},
        matrix(space, nodes, this->schedule, Part::whole) {}

  Count copy_values(const Space& space, const Pattern& a, const Value* given,
                    const Array<Count, Device>& tally) {
    return matrix.copy_and_hash(space, a, given, tally);
  }

  void gather_values(const Space& space, const Pattern& a, const Value* given, const std::int64_t* order) {
    // A transpose has dropped its columns, and this matrix has the same.
    Pattern source = a;
    if (a.columns.data == nullptr) source.columns = Indices(matrix.view().columns);
    matrix.copy_values(space, source, given, order, nullptr);
  }

  const Array<Value, Device>& slots() const { return matrix.values(); }
  void list_slots(const Space& space, int* rows, int* columns) const {
    const CsrView<Value> a = matrix.view();
    with_node_size<takes_nodes<Value, Device>>(a.node_size, [&](auto size) {
      Kokkos::parallel_for("KokkosSparse::csr::list_slots", range(space, a.size),
                           ListCsrSlots<decltype(size)::value, is_cuda<Device>, Value>{a, rows, columns});
    });
  }

  template <class Sequence, class Scalar>
  void multiply(Sequence& sequence, const Operand<Scalar>& x, const Product<Scalar>& formula) const {
    launch_pass(sequence, matrix, this->schedule, {Part::whole, false}, x, formula);
  }

  Work work(std::int64_t count) const { return matrix.work(count); }
  bool takes_vectors_singly() const { return false; }
  StorageSummary summary() const { return matrix.summary(); }
  std::size_t bytes() const { return matrix.bytes(); }
};

}  // namespace ksparse::detail
