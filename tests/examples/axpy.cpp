// A kernel that tells the profiler how much work it does.

#include <Kokkos_Core.hpp>

#include <string>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  constexpr int n = 100000;
  const Kokkos::View<double*> x("KokkosSparse::Example::x", n), y("KokkosSparse::Example::y", n);
  const auto axpy = KOKKOS_LAMBDA(int i) { y(i) += 2 * x(i); };

  if (Kokkos::Profiling::profileLibraryLoaded()) {
    Kokkos::Profiling::markEvent("work:bytes=" + std::to_string(24 * n) + ",flops=" + std::to_string(2 * n));
  }
  Kokkos::parallel_for("KokkosSparse::Example::axpy", n, axpy);
}
