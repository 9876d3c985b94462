#include "formats.hpp"

#ifdef KSPARSE_HAVE_CUSPARSE
#include <cusparse.h>
#endif

#if CUSPARSE_VERSION >= 12300
#include <memory>
#include <stdexcept>

namespace bench {
namespace {

constexpr auto normal = CUSPARSE_OPERATION_NON_TRANSPOSE;
constexpr auto narrow = CUSPARSE_INDEX_32I;
constexpr double one = 1;
constexpr double zero = 0;

template <class Handle>
using Owner = std::shared_ptr<std::remove_pointer_t<Handle>>;
using Buffer = Kokkos::View<char*, Device>;

enum class Format { csr, sliced_ell };

void check(cusparseStatus_t status) {
  if (status != CUSPARSE_STATUS_SUCCESS)
    throw std::runtime_error(std::string("cuSPARSE: ") + cusparseGetErrorString(status));
}

/// One handle serves all, so that no set-up pays for it.
cusparseHandle_t library() {
  static const cusparseHandle_t handle = [] {
    cusparseHandle_t made = nullptr;
    check(cusparseCreate(&made));
    check(cusparseSetStream(made, Space().cuda_stream()));
    return made;
  }();
  return handle;
}

Buffer make_buffer(std::size_t bytes) {
  return Buffer(Kokkos::view_alloc(Kokkos::WithoutInitializing, "KokkosSparse::bench::buffer"), bytes + 1);
}

Owner<cusparseDnVecDescr_t> describe(const Vector& x) {
  cusparseDnVecDescr_t vector = nullptr;
  check(cusparseCreateDnVec(&vector, x.size(), x.data(), CUDA_R_64F));
  return {vector, [x](cusparseDnVecDescr_t own) { cusparseDestroyDnVec(own); }};
}

/// Null if the format does not suit the matrix.
Owner<cusparseSpMatDescr_t> describe(const Matrix& a, Format format) {
  cusparseSpMatDescr_t matrix = nullptr;
  if (format == Format::csr) {
    check(cusparseCreateCsr(&matrix, a.numRows(), a.numCols(), a.nnz(),
                            const_cast<int*>(a.graph.row_map.data()), a.graph.entries.data(), a.values.data(),
                            narrow, narrow, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
    return {matrix, [a](cusparseSpMatDescr_t own) { cusparseDestroySpMat(own); }};
  }
  const auto ell = to_sliced_ell(a);
  if (!ell) return nullptr;
  check(cusparseCreateSlicedEll(&matrix, a.numRows(), a.numCols(), a.nnz(), ell->values.size(),
                                SlicedEll::height, ell->slice_offsets.data(), ell->columns.data(),
                                ell->values.data(), narrow, narrow, CUSPARSE_INDEX_BASE_ZERO, CUDA_R_64F));
  return {matrix, [ell](cusparseSpMatDescr_t own) { cusparseDestroySpMat(own); }};
}

Setting product(const std::string& name, Format format, cusparseSpMVAlg_t algorithm) {
  return {name, [=](const Matrix& a) -> Apply {
            const auto matrix = describe(a, format);
            if (!matrix) return {};
            const auto x = describe(make_vector(a.numCols()));
            const auto y = describe(make_vector(a.numRows()));
            const auto call = [=](auto function, auto last) {
              check(function(library(), normal, &one, matrix.get(), x.get(), &zero, y.get(), CUDA_R_64F,
                             algorithm, last));
            };
            std::size_t bytes = 0;
            call(cusparseSpMV_bufferSize, &bytes);
            const Buffer buffer = make_buffer(bytes);
            if (format == Format::csr) call(cusparseSpMV_preprocess, buffer.data());
            return [=](const Vector& in, const Vector& out) {
              check(cusparseDnVecSetValues(x.get(), in.data()));
              check(cusparseDnVecSetValues(y.get(), out.data()));
              call(cusparseSpMV, buffer.data());
            };
          }};
}

Apply triangular_solve(const Matrix& a, Triangle triangle, Format format) {
  const auto matrix = describe(triangle_of(a, triangle), format);
  if (!matrix) return {};
  auto fill = triangle == Triangle::lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
  auto diagonal = triangle == Triangle::lower ? CUSPARSE_DIAG_TYPE_NON_UNIT : CUSPARSE_DIAG_TYPE_UNIT;
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  cusparseSpSVDescr_t made = nullptr;
  check(cusparseSpSV_createDescr(&made));
  const Owner<cusparseSpSVDescr_t> analysis(made, cusparseSpSV_destroyDescr);
  const auto b = describe(make_vector(a.numRows()));
  const auto x = describe(make_vector(a.numRows()));
  const auto call = [=](auto function, auto... last) {
    check(function(library(), normal, &one, matrix.get(), b.get(), x.get(), CUDA_R_64F,
                   CUSPARSE_SPSV_ALG_DEFAULT, analysis.get(), last...));
  };
  std::size_t bytes = 0;
  call(cusparseSpSV_bufferSize, &bytes);
  const Buffer buffer = make_buffer(bytes);
  call(cusparseSpSV_analysis, buffer.data());
  return [call, b, x, buffer](const Vector& in, const Vector& out) {
    check(cusparseDnVecSetValues(b.get(), in.data()));
    check(cusparseDnVecSetValues(x.get(), out.data()));
    call(cusparseSpSV_solve);
  };
}

/// x = (D^-1 (D + U))^-1 (D + L)^-1 b
Setting sweep(const std::string& name, Format format) {
  return {name, [=](const Matrix& a) -> Apply {
            const Apply forward = triangular_solve(a, Triangle::lower, format);
            const Apply backward = triangular_solve(a, Triangle::scaled_upper, format);
            if (!forward || !backward) return {};
            return [=, between = make_vector(a.numRows())](const Vector& b, const Vector& x) {
              forward(b, between);
              backward(between, x);
            };
          }};
}

}  // namespace

std::vector<Peer> cusparse_peers() {
  library();
  return {{"cusparse",
           "cuSPARSE CSR",
           Role::product,
           {product("ALG1", Format::csr, CUSPARSE_SPMV_CSR_ALG1),
            product("ALG2", Format::csr, CUSPARSE_SPMV_CSR_ALG2)}},
          {"cusparse",
           "cuSPARSE sliced ELL",
           Role::product,
           {product("32 rows", Format::sliced_ell, CUSPARSE_SPMV_SELL_ALG1)}},
          {"cusparse",
           "cuSPARSE solves",
           Role::smoother,
           {sweep("CSR", Format::csr), sweep("sliced ELL", Format::sliced_ell)},
           true}};
}

}  // namespace bench
#else
std::vector<bench::Peer> bench::cusparse_peers() { return {}; }
#endif
