// What the README shows label-lint on. No target builds it.

#include <Kokkos_Core.hpp>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::View<double*> x("KokkosSparse::Example::x", 100);
  Kokkos::parallel_for(100, KOKKOS_LAMBDA(int i) { x(i) = i; });
}
