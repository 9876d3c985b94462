#include "peer.hpp"

#ifdef KSPARSE_HAVE_MKL
#include <mkl_service.h>
#include <mkl_spblas.h>

#include <memory>
#include <stdexcept>

namespace bench {
namespace {

constexpr int expected_calls = 100000;
constexpr auto normal = SPARSE_OPERATION_NON_TRANSPOSE;
constexpr matrix_descr general{SPARSE_MATRIX_TYPE_GENERAL, SPARSE_FILL_MODE_FULL, SPARSE_DIAG_NON_UNIT};
constexpr matrix_descr lower{SPARSE_MATRIX_TYPE_SYMMETRIC, SPARSE_FILL_MODE_LOWER, SPARSE_DIAG_NON_UNIT};
constexpr matrix_descr full{SPARSE_MATRIX_TYPE_SYMMETRIC, SPARSE_FILL_MODE_FULL, SPARSE_DIAG_NON_UNIT};

void check(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS) throw std::runtime_error("MKL: status " + std::to_string(status));
}

std::shared_ptr<sparse_matrix> borrow(const Matrix& a) {
  auto* offsets = const_cast<int*>(a.graph.row_map.data());
  sparse_matrix_t handle = nullptr;
  check(mkl_sparse_d_create_csr(&handle, SPARSE_INDEX_BASE_ZERO, a.numRows(), a.numCols(), offsets,
                                offsets + 1, a.graph.entries.data(), a.values.data()));
  return {handle, [a](sparse_matrix_t own) { mkl_sparse_destroy(own); }};
}

Setting product(const std::string& name, matrix_descr kind, bool optimised) {
  return {name, [=](const Matrix& a) -> Apply {
            const auto handle = borrow(a);
            if (optimised) {
              check(mkl_sparse_set_mv_hint(handle.get(), normal, kind, expected_calls));
              check(mkl_sparse_optimize(handle.get()));
            }
            return [=](const Vector& x, const Vector& y) {
              check(mkl_sparse_d_mv(normal, 1, handle.get(), kind, x.data(), 0, y.data()));
            };
          }};
}

Setting sweep(const std::string& name, matrix_descr kind) {
  return {name, [=](const Matrix& a) -> Apply {
            const auto handle = borrow(a);
            check(mkl_sparse_set_symgs_hint(handle.get(), normal, kind, expected_calls));
            check(mkl_sparse_optimize(handle.get()));
            constexpr double guess_factor = 0;
            Apply apply = [=](const Vector& b, const Vector& x) {
              check(mkl_sparse_d_symgs(normal, handle.get(), kind, guess_factor, b.data(), x.data()));
            };
            apply.with_product = [=](const Vector& b, const Vector& x, const Vector& y) {
              check(mkl_sparse_d_symgs_mv(normal, handle.get(), kind, guess_factor, b.data(), x.data(),
                                          y.data()));
            };
            return apply;
          }};
}

}  // namespace

std::vector<Peer> mkl_peers() {
  if (ksparse::detail::is_gpu<Space>) return {};
  MKLVersion version{};  // the bill of materials does not see a static MKL
  mkl_get_version(&version);
  const std::string name =
      "MKL " + std::to_string(version.MajorVersion) + "." + std::to_string(version.UpdateVersion);
  return {{"mkl",
           name,
           Role::product,
           {product("optimised", general, true), product("optimised, symmetric", lower, true),
            product("plain", general, false)}},
          {"mkl",
           name + " symgs",
           Role::smoother,
           {sweep("one triangle", lower), sweep("both triangles", full)}}};
}

}  // namespace bench
#else
std::vector<bench::Peer> bench::mkl_peers() { return {}; }
#endif
