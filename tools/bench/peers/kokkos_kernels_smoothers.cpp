// This file alone instantiates Kokkos Kernels' Gauss-Seidel, which takes minutes.

#include <KokkosSparse_gauss_seidel.hpp>

#include <memory>

#include "peer.hpp"

namespace bench {
namespace {

namespace kernels = KSPARSE_KERNELS_SMOOTHERS;
using Memory = Device::memory_space;

template <class Scalar>
using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<int, int, Scalar, Space, Memory, Memory>;

template <class Scalar>
std::shared_ptr<Handle<Scalar>> make_handle(const Crs<Scalar>&) {
  return std::make_shared<Handle<Scalar>>();
}

template <class Scalar>
Apply set_up_smoother(const Crs<Scalar>& a, const std::shared_ptr<Handle<Scalar>>& handle) {
  const int n = a.numRows();
  constexpr bool symmetric_pattern = true;
  kernels::gauss_seidel_symbolic(handle.get(), n, n, a.graph.row_map, a.graph.entries, symmetric_pattern);
  Apply sweep = as_apply(a, [a, handle, n](const Scalars<Scalar>& b, const Scalars<Scalar>& x) {
    constexpr bool zero_guess = true;
    constexpr bool new_b = true;
    kernels::symmetric_gauss_seidel_apply(handle.get(), n, n, a.graph.row_map, a.graph.entries, a.values, x,
                                          b, zero_guess, new_b, Scalar(1), 1);
  });
  sweep.update_values = [a, handle, n] {
    kernels::gauss_seidel_numeric(handle.get(), n, n, a.graph.row_map, a.graph.entries, a.values,
                                  +symmetric_pattern);
  };
  sweep.update_values();
  return sweep;
}

/// `arguments` go to create_gs_handle.
template <class... Arguments>
Setting smoother(const std::string& name, Arguments... arguments) {
  return make_setting(name, [arguments...](const auto& a) {
    const auto handle = make_handle(a);
    handle->create_gs_handle(arguments...);
    return set_up_smoother(a, handle);
  });
}

std::vector<Setting> point_settings() {
  std::vector<Setting> settings{smoother("default")};
#ifdef KSPARSE_HAVE_KERNELS_HANDLES
  for (const auto& [name, algorithm] :
       {std::pair("team", KokkosSparse::GS_TEAM), std::pair("permuted", KokkosSparse::GS_PERMUTED)}) {
    settings.push_back(
        smoother(std::string(name) + ", VBBIT colours", algorithm, KokkosGraph::COLORING_VBBIT));
  }
#endif
  return settings;
}

Setting cluster(int size) {
#ifdef KSPARSE_HAVE_KERNELS_HANDLES
  constexpr auto algorithm = KokkosSparse::ClusteringAlgorithm::CLUSTER_DEFAULT;
#else
  constexpr auto algorithm = KokkosSparse::CLUSTER_DEFAULT;
#endif
  return smoother("size " + std::to_string(size), algorithm, size);
}

}  // namespace

std::vector<Peer> kokkos_kernels_smoothers() {
  const auto two_stage = smoother("default", KokkosSparse::GS_TWOSTAGE);
  return {{"kokkos-kernels", "Kokkos Kernels point", Role::point, point_settings()},
          {"kokkos-kernels", "Kokkos Kernels cluster", Role::cluster, {cluster(8), cluster(32)}},
          {"kokkos-kernels", "Kokkos Kernels two-stage", Role::smoother, {two_stage}}};
}

}  // namespace bench
