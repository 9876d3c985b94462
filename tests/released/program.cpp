// An application of release 1.0 (f6e246d). It must build and pass as it stands, so it is never edited.

#include <ksparse/config/configuration.hpp>
#include <ksparse/gauss_seidel/gauss_seidel.hpp>
#include <ksparse/io/matrix_io.hpp>
#include <ksparse/ksparse.hpp>
#include <ksparse/solvers/solvers.hpp>
#include <ksparse/spmv/one_off.hpp>
#include <ksparse/spmv/plan.hpp>
#include <ksparse/storage/wrap.hpp>

#include <iostream>

namespace {

using namespace ksparse;
using Matrix = KokkosSparse::CrsMatrix<double, int, DefaultDevice, void, int>;
using Vector = Kokkos::View<double*, DefaultDevice>;

int failures = 0;

void check(bool holds, const char* claim) {
  if (!holds) std::cerr << "failed: " << claim << '\n';
  failures += holds ? 0 : 1;
}

double first_of(const Vector& x) { return to_host_array(x).values.at(0); }

/// Its launch has no label, which the stored lint baseline accepts.
void fill(const Vector& x, double value) {
  Kokkos::parallel_for(x.size(), KOKKOS_LAMBDA(int i) { x(i) = value; });
}

void multiply(const Kokkos::DefaultExecutionSpace& space, const Matrix& a, const Vector& x, const Vector& y) {
  const auto wrapped = wrap_csr(a.numCols(), a.graph.row_map, a.graph.entries, a.values);
  spmv(space, 1.0, wrapped, x, 0.0, y);
  const double once = first_of(y);
  SpmvPlan plan(space, a, SpmvOptions{SpmvBackend::native, true});
  plan.update_values(space, a);
  for (const Mode mode : {Mode::normal, Mode::transpose, Mode::conjugate, Mode::conjugate_transpose}) {
    plan.apply(space, 2.0, x, 0.0, y, mode);
    check(std::abs(first_of(y) - 2 * once) < 1e-9, "a plan gives the one-off product");
  }
  const StorageSummary storage = plan.storage();
  check(storage.entries() == a.nnz() && plan.bytes() > 0 && plan.rows() == plan.cols(),
        "a plan describes itself");
}

void smooth(const Kokkos::DefaultExecutionSpace& space, const Matrix& a, const Vector& b, const Vector& x) {
  const Vector r("Application::residual", b.size());
  for (const SmootherKind kind :
       {SmootherKind::point, SmootherKind::cluster, SmootherKind::two_stage, SmootherKind::sequential}) {
    const GaussSeidelOptions options{
        kind, 4, 1, 0.9, 2, 1, DiagonalKind::l1, 0, MissingDiagonal::error, Precision::matrix, {}, {}};
    GaussSeidel smoother(space, a, options);
    smoother.update_values(space, a);
    smoother.apply(space, b, x);
    smoother.apply_with_residual(space, b, x, r, SweepOptions{Direction::forward, 2, Guess::given, 1.0});
    const SweepOrder order = smoother.sweep_order();
    check(smoother.kind() == kind && smoother.cluster_size() >= 1,
          "a smoother has the kind that was asked for");
    check(order.colour_starts.size() == smoother.colours() + 1U && smoother.ordering().size() == b.size(),
          "it reports its order");
    check(first_of(x) > 0, "it moves x");
  }
  GaussSeidelOptions strict;
  strict.diagonal_threshold = 1e9;
  try {
    const GaussSeidel refused(space, a, strict);
    check(false, "a small diagonal is refused");
  } catch (const DiagonalError& error) {
    check(error.first_row() == 0 && error.count() == a.numRows() && !error.report().empty(),
          "the error names the rows");
  }
}

void solve(const Kokkos::DefaultExecutionSpace& space, const Matrix& a, const Vector& b, const Vector& x) {
  const SpmvPlan plan(space, a);
  const GaussSeidel smoother(space, a);
  check(smoother.kind() == SmootherKind::cluster, "a grid's default kind is cluster");
  int calls = 0;
  const SolveOptions options{1e-9, 1000, 50, {}, [&](int, double) { ++calls; }};
  fill(x, 0);
  const SolveReport report = cg(space, plan, smoother, b, x, options);
  check(report.converged() && report.relative_residual <= 1e-9 && calls == report.iterations, "CG converges");
  fill(x, 0);
  check(gmres(space, plan, smoother, b, x, {1e-3, 1000, 50, {}, {}}).status == SolveStatus::converged,
        "GMRES converges");
  fill(x, 0);
  check(relax(space, plan, smoother, b, x, {1e-9, 3, 30, {}, {}}).status == SolveStatus::iteration_limit,
        "relaxation stops");
  check(cg(space, plan, NoPreconditioner(), b, x).converged(), "CG converges without a smoother");
}

}  // namespace

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  const Kokkos::DefaultExecutionSpace space;
  const auto a = generate_matrix<Matrix>("stencil7", 33);
  const Vector b("Application::b", a.numRows());
  const Vector x("Application::x", a.numRows());
  fill(b, 1);
  multiply(space, a, b, x);
  smooth(space, a, b, x);
  solve(space, a, b, x);
  return failures == 0 ? 0 : 1;
}
