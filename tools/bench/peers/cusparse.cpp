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
// Each is a real factor and a complex one.
alignas(Complex) constexpr double one[] = {1, 0};
alignas(Complex) constexpr double zero[] = {0, 0};

template <class Scalar>
constexpr cudaDataType data_type = std::is_same_v<Scalar, Complex> ? CUDA_C_64F : CUDA_R_64F;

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

template <class Scalar>
Owner<cusparseDnVecDescr_t> describe(const Scalars<Scalar>& x) {
  cusparseDnVecDescr_t vector = nullptr;
  check(cusparseCreateDnVec(&vector, x.size(), x.data(), data_type<Scalar>));
  return {vector, [x](cusparseDnVecDescr_t own) { cusparseDestroyDnVec(own); }};
}

/// Null if the format does not suit the matrix.
template <class Scalar>
Owner<cusparseSpMatDescr_t> describe(const Crs<Scalar>& a, Format format) {
  cusparseSpMatDescr_t matrix = nullptr;
  if (format == Format::csr) {
    check(cusparseCreateCsr(&matrix, a.numRows(), a.numCols(), a.nnz(),
                            const_cast<int*>(a.graph.row_map.data()), a.graph.entries.data(), a.values.data(),
                            narrow, narrow, CUSPARSE_INDEX_BASE_ZERO, data_type<Scalar>));
    return {matrix, [a](cusparseSpMatDescr_t own) { cusparseDestroySpMat(own); }};
  }
  const auto ell = to_sliced_ell(a);
  if (!ell) return nullptr;
  check(cusparseCreateSlicedEll(&matrix, a.numRows(), a.numCols(), a.nnz(), ell->values.size(),
                                SlicedEll<Scalar>::height, ell->slice_offsets.data(), ell->columns.data(),
                                ell->values.data(), narrow, narrow, CUSPARSE_INDEX_BASE_ZERO,
                                data_type<Scalar>));
  return {matrix, [ell](cusparseSpMatDescr_t own) { cusparseDestroySpMat(own); }};
}

template <class Scalar>
Apply set_up_product(const Crs<Scalar>& a, Format format, cusparseSpMVAlg_t algorithm) {
  const auto matrix = describe(a, format);
  if (!matrix) return {};
  const auto x = describe(make_vector<Scalar>(a.numCols()));
  const auto y = describe(make_vector<Scalar>(a.numRows()));
  const auto call = [=](auto function, auto last) {
    check(function(library(), normal, one, matrix.get(), x.get(), zero, y.get(), data_type<Scalar>, algorithm,
                   last));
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
}

Setting product(const std::string& name, Format format, cusparseSpMVAlg_t algorithm) {
  return make_setting(name, [=](const auto& a) { return set_up_product(a, format, algorithm); });
}

template <class Scalar>
Apply triangular_solve(const Crs<Scalar>& a, Triangle triangle, Format format) {
  const auto matrix = describe(triangle_of(a, triangle), format);
  if (!matrix) return {};
  auto fill = triangle == Triangle::lower ? CUSPARSE_FILL_MODE_LOWER : CUSPARSE_FILL_MODE_UPPER;
  auto diagonal = triangle == Triangle::lower ? CUSPARSE_DIAG_TYPE_NON_UNIT : CUSPARSE_DIAG_TYPE_UNIT;
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_FILL_MODE, &fill, sizeof fill));
  check(cusparseSpMatSetAttribute(matrix.get(), CUSPARSE_SPMAT_DIAG_TYPE, &diagonal, sizeof diagonal));
  cusparseSpSVDescr_t made = nullptr;
  check(cusparseSpSV_createDescr(&made));
  const Owner<cusparseSpSVDescr_t> analysis(made, cusparseSpSV_destroyDescr);
  const auto b = describe(make_vector<Scalar>(a.numRows()));
  const auto x = describe(make_vector<Scalar>(a.numRows()));
  const auto call = [=](auto function, auto... last) {
    check(function(library(), normal, one, matrix.get(), b.get(), x.get(), data_type<Scalar>,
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
template <class Scalar>
Apply set_up_sweep(const Crs<Scalar>& a, Format format) {
  const Apply forward = triangular_solve(a, Triangle::lower, format);
  const Apply backward = triangular_solve(a, Triangle::scaled_upper, format);
  if (!forward || !backward) return {};
  return [=, between = make_vector<Scalar>(a.numRows())](const Vector& b, const Vector& x) {
    forward(b, view_as<double>(between));
    backward(view_as<double>(between), x);
  };
}

Setting sweep(const std::string& name, Format format) {
  return make_setting(name, [=](const auto& a) { return set_up_sweep(a, format); });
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
