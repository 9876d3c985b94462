#include "peer.hpp"

// Kokkos Kernels 3.4's header relies on these.
#include <iostream>
#include <memory>

#include <KokkosSparse_spmv.hpp>

namespace bench {

#ifdef KSPARSE_HAVE_KERNELS_HANDLES
namespace {

Setting with_handle(const std::string& name, KokkosSparse::SPMVAlgorithm algorithm) {
  return {name, [algorithm](const Matrix& a) -> Apply {
            const auto handle =
                std::make_shared<KokkosSparse::SPMVHandle<Device, Matrix, Vector, Vector>>(algorithm);
            return [a, handle](const Vector& x, const Vector& y) {
              KokkosSparse::spmv(Space(), handle.get(), "N", 1.0, a, x, 0.0, y);
            };
          }};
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
  const auto set_up = [](const Matrix& a) -> Apply {
    return [a](const Vector& x, const Vector& y) { KokkosSparse::spmv("N", 1.0, a, x, 0.0, y); };
  };
  return {{"kokkos-kernels", "Kokkos Kernels", Role::product, {{"native", set_up}}}};
}
#endif

}  // namespace bench
