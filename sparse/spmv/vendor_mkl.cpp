#include <ksparse/spmv/vendor.hpp>

#include <mkl_spblas.h>

#include <algorithm>
#include <functional>
#include <tuple>

namespace ksparse::detail {
namespace {

void check(sparse_status_t status) {
  if (status == SPARSE_STATUS_SUCCESS) return;
  throw Error(status == SPARSE_STATUS_ALLOC_FAILED ? "ksparse: MKL: out of memory"
                                                   : "ksparse: MKL: status " + std::to_string(status));
}

/// MKL's own scalar type, and its functions for it.
template <class Value>
constexpr auto routines_for() {
  if constexpr (std::is_same_v<Value, float>) {
    return std::tuple(float{}, &mkl_sparse_s_create_csr, &mkl_sparse_s_mv);
  } else if constexpr (std::is_same_v<Value, double>) {
    return std::tuple(double{}, &mkl_sparse_d_create_csr, &mkl_sparse_d_mv);
  } else if constexpr (std::is_same_v<Value, Kokkos::complex<float>>) {
    return std::tuple(MKL_Complex8{}, &mkl_sparse_c_create_csr, &mkl_sparse_c_mv);
  } else {
    return std::tuple(MKL_Complex16{}, &mkl_sparse_z_create_csr, &mkl_sparse_z_mv);
  }
}

template <class Value>
class Mkl : public VendorLibrary<Value> {
  static constexpr auto routines = routines_for<Value>();
  using Own = std::tuple_element_t<0, decltype(routines_for<Value>())>;
  static constexpr matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL,
                                        SPARSE_DIAG_NON_UNIT};

 public:
  explicit Mkl(const VendorCsr<Value>& a) : a_(a) { optimise(); }

  void values_changed() override { optimise(); }  // the optimised form is a copy

  void apply(const void*, const Operands<Value>& operands) override {
    const auto operation = !is_transposed(operands.mode) ? SPARSE_OPERATION_NON_TRANSPOSE
                           : is_complex<Value> && is_conjugated(operands.mode)
                               ? SPARSE_OPERATION_CONJUGATE_TRANSPOSE
                               : SPARSE_OPERATION_TRANSPOSE;
    for (std::int64_t j = 0; j < operands.x.count; ++j) {
      // MKL does not promise to leave y unread when beta is zero.
      if (operands.beta == Value()) std::fill_n(operands.y.column(j), operands.y.rows, Value());
      check(std::get<2>(routines)(operation, own(operands.alpha), matrix_.get(), general,
                                  reinterpret_cast<const Own*>(operands.x.column(j)), own(operands.beta),
                                  reinterpret_cast<Own*>(operands.y.column(j))));
    }
  }

 private:
  static Own own(const Value& value) {
    if constexpr (is_complex<Value>) {
      return {value.real(), value.imag()};
    } else {
      return value;
    }
  }

  /// MKL's optimised forms give wrong products for other rows.
  bool columns_rise() const {
    for (int row = 0; row < a_.rows; ++row) {
      const int* end = a_.columns + a_.row_offsets[row + 1];
      const int* begin = a_.columns + a_.row_offsets[row];
      if (std::adjacent_find(begin, end, std::greater_equal()) != end) return false;
    }
    return true;
  }

  void optimise() {
    constexpr int expected_calls = 1000;
    sparse_matrix_t matrix = nullptr;
    check(std::get<1>(routines)(&matrix, SPARSE_INDEX_BASE_ZERO, a_.rows, a_.cols, a_.row_offsets,
                                a_.row_offsets + 1, a_.columns, reinterpret_cast<Own*>(a_.values)));
    matrix_.reset(matrix, mkl_sparse_destroy);
    if (!columns_rise()) return;
    check(mkl_sparse_set_mv_hint(matrix, SPARSE_OPERATION_NON_TRANSPOSE, general, expected_calls));
    check(mkl_sparse_optimize(matrix));
  }

  VendorCsr<Value> a_;
  std::shared_ptr<sparse_matrix> matrix_;
};

}  // namespace

template <class Value>
std::unique_ptr<VendorLibrary<Value>> open_mkl(const VendorCsr<Value>& a) {
  return std::make_unique<Mkl<Value>>(a);
}

#define KSPARSE_MKL(Value) template std::unique_ptr<VendorLibrary<Value>> open_mkl(const VendorCsr<Value>&);
KSPARSE_FOR_VENDOR_SCALARS(KSPARSE_MKL)

}  // namespace ksparse::detail
