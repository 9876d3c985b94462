#include <ksparse/spmv/vendor.hpp>

#include <cusparse.h>

#include <array>

namespace ksparse::detail {
namespace {

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw Error(std::string("ksparse: cuSPARSE: ") + cusparseGetErrorString(status));
}

template <class Handle>
using Owner = std::shared_ptr<std::remove_pointer_t<Handle>>;

template <class Value>
class Cusparse : public VendorLibrary<Value> {
  static constexpr bool single = std::is_same_v<RealOf<Value>, float>;
  static constexpr cudaDataType type = is_complex<Value> ? (single ? CUDA_C_32F : CUDA_C_64F)
                                       : single          ? CUDA_R_32F
                                                         : CUDA_R_64F;

 public:
  Cusparse(const Kokkos::Cuda& space, const VendorCsr<Value>& a) : a_(a) {
    const OnDevice current(space);
    cusparseHandle_t handle = nullptr;
    check(cusparseCreate(&handle));
    handle_.reset(handle, cusparseDestroy);
  }

  void values_changed() override {}  // preprocessing looks at the indices alone

  void apply(const void* instance, const Operands<Value>& operands) override {
    const auto& space = *static_cast<const Kokkos::Cuda*>(instance);
    const OnDevice current(space);
    const auto operation = !is_transposed(operands.mode) ? CUSPARSE_OPERATION_NON_TRANSPOSE
                           : is_complex<Value> && is_conjugated(operands.mode)
                               ? CUSPARSE_OPERATION_CONJUGATE_TRANSPOSE
                               : CUSPARSE_OPERATION_TRANSPOSE;
    check(cusparseSetStream(handle_.get(), space.cuda_stream()));
    for (std::int64_t j = 0; j < operands.x.count; ++j) {
      const auto x = describe(const_cast<Value*>(operands.x.column(j)), operands.x.rows);
      const auto y = describe(operands.y.column(j), operands.y.rows);
      const auto call = [&](auto function, cusparseSpMatDescr_t matrix, auto last) {
        check(function(handle_.get(), operation, &operands.alpha, matrix, x.get(), &operands.beta, y.get(),
                       type, CUSPARSE_SPMV_ALG_DEFAULT, last));
      };
      Prepared& own = prepared_[operation];
      if (!own.matrix) {
        Prepared fresh{describe_matrix(), {}};
        std::size_t bytes = 0;
        call(cusparseSpMV_bufferSize, fresh.matrix.get(), &bytes);
        fresh.buffer =
            uninitialised<decltype(fresh.buffer)>("KokkosSparse::spmv::cusparse_buffer", space, bytes + 1);
#if CUSPARSE_VERSION >= 12300
        call(cusparseSpMV_preprocess, fresh.matrix.get(), fresh.buffer.data());
#endif
        own = fresh;
      }
      call(cusparseSpMV, own.matrix.get(), own.buffer.data());
    }
  }

 private:
  /// A descriptor remembers one preprocessing, so each operation has its own.
  struct Prepared {
    Owner<cusparseSpMatDescr_t> matrix;
    Kokkos::View<char*, Kokkos::CudaSpace> buffer;
  };

  static Owner<cusparseDnVecDescr_t> describe(Value* data, std::int64_t rows) {
    cusparseDnVecDescr_t vector = nullptr;
    check(cusparseCreateDnVec(&vector, rows, data, type));
    return {vector, cusparseDestroyDnVec};
  }

  Owner<cusparseSpMatDescr_t> describe_matrix() const {
    cusparseSpMatDescr_t matrix = nullptr;
    check(cusparseCreateCsr(&matrix, a_.rows, a_.cols, a_.entries, a_.row_offsets, a_.columns, a_.values,
                            CUSPARSE_INDEX_32I, CUSPARSE_INDEX_32I, CUSPARSE_INDEX_BASE_ZERO, type));
    return {matrix, cusparseDestroySpMat};
  }

  VendorCsr<Value> a_;
  Owner<cusparseHandle_t> handle_;
  std::array<Prepared, 3> prepared_;
};

}  // namespace

template <class Value>
std::unique_ptr<VendorLibrary<Value>> open_cusparse(const void* space, const VendorCsr<Value>& a) {
  return std::make_unique<Cusparse<Value>>(*static_cast<const Kokkos::Cuda*>(space), a);
}

#define KSPARSE_CUSPARSE(Value) \
  template std::unique_ptr<VendorLibrary<Value>> open_cusparse(const void*, const VendorCsr<Value>&);
KSPARSE_FOR_VENDOR_SCALARS(KSPARSE_CUSPARSE)

}  // namespace ksparse::detail
