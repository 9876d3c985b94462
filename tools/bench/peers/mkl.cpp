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

enum class Entries { general, hermitian_lower, hermitian_full };

template <class Scalar>
struct Calls {
  using Number = double;
  static constexpr Number one = 1;
  static constexpr auto hermitian = SPARSE_MATRIX_TYPE_SYMMETRIC;
  static constexpr auto create_csr = mkl_sparse_d_create_csr;
  static constexpr auto mv = mkl_sparse_d_mv;
  static constexpr auto symgs = mkl_sparse_d_symgs;
  static constexpr auto symgs_mv = mkl_sparse_d_symgs_mv;
};

template <>
struct Calls<Complex> {
  using Number = MKL_Complex16;
  static constexpr Number one{1, 0};
  static constexpr auto hermitian = SPARSE_MATRIX_TYPE_HERMITIAN;
  static constexpr auto create_csr = mkl_sparse_z_create_csr;
  static constexpr auto mv = mkl_sparse_z_mv;
  static constexpr auto symgs = mkl_sparse_z_symgs;
  static constexpr auto symgs_mv = mkl_sparse_z_symgs_mv;
};

template <class Scalar>
auto* numbers(void* data) {
  return static_cast<typename Calls<Scalar>::Number*>(data);
}

template <class Scalar>
matrix_descr describe_entries(Entries entries) {
  return {entries == Entries::general ? SPARSE_MATRIX_TYPE_GENERAL : Calls<Scalar>::hermitian,
          entries == Entries::hermitian_lower ? SPARSE_FILL_MODE_LOWER : SPARSE_FILL_MODE_FULL,
          SPARSE_DIAG_NON_UNIT};
}

void check(sparse_status_t status) {
  if (status != SPARSE_STATUS_SUCCESS) throw std::runtime_error("MKL: status " + std::to_string(status));
}

template <class Scalar>
std::shared_ptr<sparse_matrix> borrow(const Crs<Scalar>& a) {
  auto* offsets = const_cast<int*>(a.graph.row_map.data());
  sparse_matrix_t handle = nullptr;
  check(Calls<Scalar>::create_csr(&handle, SPARSE_INDEX_BASE_ZERO, a.numRows(), a.numCols(), offsets,
                                  offsets + 1, a.graph.entries.data(), numbers<Scalar>(a.values.data())));
  return {handle, [a](sparse_matrix_t own) { mkl_sparse_destroy(own); }};
}

template <class Scalar>
Apply set_up_product(const Crs<Scalar>& a, Entries entries, bool optimised) {
  const auto handle = borrow(a);
  const matrix_descr kind = describe_entries<Scalar>(entries);
  if (optimised) {
    check(mkl_sparse_set_mv_hint(handle.get(), normal, kind, expected_calls));
    check(mkl_sparse_optimize(handle.get()));
  }
  return [=](const Vector& x, const Vector& y) {
    check(Calls<Scalar>::mv(normal, Calls<Scalar>::one, handle.get(), kind, numbers<Scalar>(x.data()), {},
                            numbers<Scalar>(y.data())));
  };
}

template <class Scalar>
Apply set_up_sweep(const Crs<Scalar>& a, Entries entries) {
  const auto handle = borrow(a);
  const matrix_descr kind = describe_entries<Scalar>(entries);
  check(mkl_sparse_set_symgs_hint(handle.get(), normal, kind, expected_calls));
  check(mkl_sparse_optimize(handle.get()));
  const typename Calls<Scalar>::Number guess_factor{};
  Apply apply = [=](const Vector& b, const Vector& x) {
    check(Calls<Scalar>::symgs(normal, handle.get(), kind, guess_factor, numbers<Scalar>(b.data()),
                               numbers<Scalar>(x.data())));
  };
  apply.with_product = [=](const Vector& b, const Vector& x, const Vector& y) {
    check(Calls<Scalar>::symgs_mv(normal, handle.get(), kind, guess_factor, numbers<Scalar>(b.data()),
                                  numbers<Scalar>(x.data()), numbers<Scalar>(y.data())));
  };
  return apply;
}

Setting product(const std::string& name, Entries entries, bool optimised) {
  return make_setting(name, [=](const auto& a) { return set_up_product(a, entries, optimised); });
}

Setting sweep(const std::string& name, Entries entries) {
  return make_setting(name, [=](const auto& a) { return set_up_sweep(a, entries); });
}

}  // namespace

std::vector<Peer> mkl_peers() {
  if (ksparse::detail::is_gpu<Space>) return {};
  MKLVersion version{};  // the bill of materials does not see a static MKL
  mkl_get_version(&version);
  const std::string name =
      "MKL " + std::to_string(version.MajorVersion) + "." + std::to_string(version.UpdateVersion);
  return {
      {"mkl",
       name,
       Role::product,
       {product("optimised", Entries::general, true),
        product("optimised, symmetric", Entries::hermitian_lower, true),
        product("plain", Entries::general, false)}},
      {"mkl",
       name + " symgs",
       Role::smoother,
       {sweep("one triangle", Entries::hermitian_lower), sweep("both triangles", Entries::hermitian_full)}}};
}

}  // namespace bench
#else
std::vector<bench::Peer> bench::mkl_peers() { return {}; }
#endif
