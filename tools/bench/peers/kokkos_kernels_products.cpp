#include "peer.hpp"

// Kokkos Kernels 3.4's header relies on these.
#include <iostream>
#include <memory>

#include <KokkosSparse_spmv.hpp>

namespace bench {

#ifdef KSPARSE_HAVE_KERNELS_HANDLES
namespace {

template <class Scalar>
Apply set_up_product(const Crs<Scalar>& a, KokkosSparse::SPMVAlgorithm algorithm) {
  using Own = Scalars<Scalar>;
  const auto handle = std::make_shared<KokkosSparse::SPMVHandle<Device, Crs<Scalar>, Own, Own>>(algorithm);
  return as_apply(a, [a, handle](const Own& x, const Own& y) {
    KokkosSparse::spmv(Space(), handle.get(), "N", Scalar(1), a, x, Scalar(0), y);
  });
}

Setting with_handle(const std::string& name, KokkosSparse::SPMVAlgorithm algorithm) {
  return make_setting(name, [algorithm](const auto& a) { return set_up_product(a, algorithm); });
}

}  // namespace

std::vector<Peer> kokkos_kernels_products() {
  return {{"kokkos-kernels",
           "Kokkos Kernels",
           Role::product,
           {with_handle("native", KokkosSparse::SPMV_NATIVE),
            with_handle("merge path", KokkosSparse::SPMV_NATIVE_MERGE_PATH)}}};
}
#else
std::vector<Peer> kokkos_kernels_products() {
  const auto set_up = [](const auto& a) {
    return as_apply(a, [a](const auto& x, const auto& y) { KokkosSparse::spmv("N", 1.0, a, x, 0.0, y); });
  };
  return {{"kokkos-kernels", "Kokkos Kernels", Role::product, {make_setting("native", set_up)}}};
}
#endif

}  // namespace bench
