// Runs Kokkos Kernels' point and cluster Gauss-Seidel, and prints the name of each kernel launched.

#include <KokkosKernels_Handle.hpp>
#include <KokkosSparse_gauss_seidel.hpp>
#include <Kokkos_Core.hpp>
#include <cstdio>

namespace {

using Space = Kokkos::DefaultHostExecutionSpace;
using Handle = KokkosKernels::Experimental::KokkosKernelsHandle<int, int, double, Space, Kokkos::HostSpace, Kokkos::HostSpace>;
template <class T>
using Vector = Kokkos::View<T*, Kokkos::LayoutLeft, Kokkos::Device<Space, Kokkos::HostSpace>>;

void print_name(const char* name, uint32_t /*device*/, uint64_t* /*id*/) { std::puts(name); }

void smooth(Handle& handle) {
  constexpr int n = 200;
  const Vector<int> row_offsets("row_offsets", n + 1);
  const Vector<int> columns("columns", 3 * n);
  const Vector<double> values("values", 3 * n);
  for (int entry = 0; entry < 3 * n; ++entry) {
    const int row = entry / 3;
    columns(entry) = (row + n + entry % 3 - 1) % n;
    values(entry) = columns(entry) == row ? 4 : -1;
    row_offsets(row + 1) = entry + 1;
  }
  const Vector<double> x("x", n);
  const Vector<double> b("b", n);
  namespace kernels = KokkosSparse::Experimental;
  kernels::gauss_seidel_symbolic(&handle, n, n, row_offsets, columns, true);
  kernels::gauss_seidel_numeric(&handle, n, n, row_offsets, columns, values, true);
  kernels::symmetric_gauss_seidel_apply(&handle, n, n, row_offsets, columns, values, x, b, true, true, 1.0, 1);
}

}  // namespace

int main() {
  const Kokkos::ScopeGuard kokkos(Kokkos::InitArguments{});
  Kokkos::Tools::Experimental::set_begin_parallel_for_callback(print_name);
  Kokkos::Tools::Experimental::set_begin_parallel_reduce_callback(print_name);
  Kokkos::Tools::Experimental::set_begin_parallel_scan_callback(print_name);
  Handle point;
  point.create_gs_handle(KokkosSparse::GS_DEFAULT);
  smooth(point);
  Handle cluster;
  cluster.create_gs_handle(KokkosSparse::CLUSTER_BALLOON, 8);
  smooth(cluster);
}
