#include <ksparse/ksparse.hpp>

#include <iostream>

int main(int argc, char** argv) {
  using Matrix = KokkosSparse::CrsMatrix<double, int, ksparse::DefaultDevice>;
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  const auto a = ksparse::generate_matrix<Matrix>("stencil7", 10);
  const Kokkos::View<double*> b("App::b", a.numRows());
  const Kokkos::View<double*> x("App::x", a.numRows());
  Kokkos::deep_copy(b, 1);

  const ksparse::SpmvPlan plan(space, a);
  const ksparse::GaussSeidel smoother(space, a);
  const auto report = ksparse::cg(space, plan, smoother, b, x);
  std::cout << to_string(report.status) << " in " << report.iterations << " iterations\n";
  return report.converged() ? 0 : 1;
}
