// This file alone instantiates Kokkos Kernels' Gauss-Seidel, which takes minutes.

#include <KokkosSparse_gauss_seidel.hpp>

#include <memory>

#include "peer.hpp"

namespace bench {
namespace {

namespace kernels = KSPARSE_KERNELS_SMOOTHERS;
using Memory = Device::memory_space;
using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Space, Memory, Memory>;

Setting smoother(const std::string& name, const std::function<void(Handle&)>& configure) {
  return {name, [configure](const Matrix& a) -> Apply {
            const auto handle = std::make_shared<Handle>();
            configure(*handle);
            const int n = a.numRows();
            constexpr bool symmetric_pattern = true;
            kernels::gauss_seidel_symbolic(handle.get(), n, n, a.graph.row_map, a.graph.entries,
                                           symmetric_pattern);
            Apply sweep = [a, handle, n](const Vector& b, const Vector& x) {
              constexpr bool zero_guess = true;
              constexpr bool new_b = true;
              kernels::symmetric_gauss_seidel_apply(handle.get(), n, n, a.graph.row_map, a.graph.entries,
                                                    a.values, x, b, zero_guess, new_b, 1.0, 1);
            };
            sweep.update_values = [a, handle, n] {
              kernels::gauss_seidel_numeric(handle.get(), n, n, a.graph.row_map, a.graph.entries, a.values,
                                            +symmetric_pattern);
            };
            sweep.update_values();
            return sweep;
          }};
}

std::vector<Setting> point_settings() {
  std::vector<Setting> settings{smoother("default", [](Handle& handle) { handle.create_gs_handle(); })};
#ifdef KSPARSE_HAVE_KERNELS_HANDLES
  for (const auto& [name, algorithm] :
       {std::pair("team", KokkosSparse::GS_TEAM), std::pair("permuted", KokkosSparse::GS_PERMUTED)}) {
    settings.push_back(smoother(std::string(name) + ", VBBIT colours", [own = algorithm](Handle& handle) {
      handle.create_gs_handle(own, KokkosGraph::COLORING_VBBIT);
    }));
  }
#endif
  return settings;
}

Setting cluster(int size) {
  return smoother("size " + std::to_string(size), [size](Handle& handle) {
#ifdef KSPARSE_HAVE_KERNELS_HANDLES
    handle.create_gs_handle(KokkosSparse::ClusteringAlgorithm::CLUSTER_DEFAULT, size);
#else
    handle.create_gs_handle(KokkosSparse::CLUSTER_DEFAULT, size);
#endif
  });
}

}  // namespace

std::vector<Peer> kokkos_kernels_smoothers() {
  const auto two_stage =
      smoother("default", [](Handle& handle) { handle.create_gs_handle(KokkosSparse::GS_TWOSTAGE); });
  return {{"kokkos-kernels", "Kokkos Kernels point", Role::point, point_settings()},
          {"kokkos-kernels", "Kokkos Kernels cluster", Role::cluster, {cluster(8), cluster(32)}},
          {"kokkos-kernels", "Kokkos Kernels two-stage", Role::smoother, {two_stage}}};
}

}  // namespace bench
