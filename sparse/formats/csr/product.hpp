#pragma once

// A plan's matrix in CSR.

#include <ksparse/formats/csr/kernel_cuda.hpp>
#include <ksparse/formats/product.hpp>

namespace ksparse::detail {

template <class Value, class Device>
struct CsrProduct : ProductOrder<Device> {
  using Space = SpaceOf<Device>;

  CsrMatrix<Value, Device> matrix;

  CsrProduct() = default;
  CsrProduct(const Space& space, const Pattern& a, std::int64_t /*longest_row*/)
      : ProductOrder<Device>{unordered_schedule<Device>(a.rows), {}},
        matrix(space, a, this->schedule, {Part::whole, nullptr, a.cols}) {}

  void copy_values(const Space& space, const Pattern& a, const Value* given,
                   const std::int64_t* order = nullptr) {
    // A transpose has dropped its columns, and this matrix has the same.
    Pattern source = a;
    if (a.columns.data == nullptr) source.columns = Indices(matrix.view().columns);
    matrix.copy_values(space, source, given, order, nullptr);
  }

  const Array<Value, Device>& slots() const { return matrix.values(); }
  void list_slots(const Space& space, int* rows, int* columns) const {
    const CsrView<Value> a = matrix.view();
    Kokkos::parallel_for(
        "KokkosSparse::csr::list_slots", range(space, a.size), KOKKOS_LAMBDA(std::int64_t row) {
          for (std::int64_t k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
            rows[k] = static_cast<int>(row);
            columns[k] = a.columns[k];
          }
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
