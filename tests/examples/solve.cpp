#include <ksparse/ksparse.hpp>

#include <iostream>

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  using Matrix = KokkosSparse::CrsMatrix<double, int, ksparse::DefaultDevice>;
  const Kokkos::DefaultExecutionSpace space;

  const auto a =
      argc > 1 ? ksparse::read_matrix<Matrix>(argv[1]) : ksparse::generate_matrix<Matrix>("mesh", 5000);
  const Kokkos::View<double*> b("KokkosSparse::Example::b", a.numRows());
  const Kokkos::View<double*> x("KokkosSparse::Example::x", a.numRows());
  Kokkos::deep_copy(b, 1.0);

  const ksparse::SpmvPlan plan(space, a);
  const ksparse::GaussSeidel smoother(space, a);
  const ksparse::SolveReport report = ksparse::cg(space, plan, smoother, b, x);
  std::cout << report.message << '\n';
  return report.converged() ? 0 : 1;
}
