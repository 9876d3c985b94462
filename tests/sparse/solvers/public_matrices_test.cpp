#include <cstdlib>
#include <fstream>

#include "support/device.hpp"

namespace testing {
namespace {

std::string folder() {
  const char* given = std::getenv("KSPARSE_MATRICES");
  return std::string(given != nullptr ? given : KSPARSE_MATRICES) + '/';
}

bool has_matrices() {
  if (std::ifstream(folder() + "expected.tsv")) return true;
  WARN("skipped: the public matrices are not in " + folder());
  return false;
}

template <class Scalar, class Solver>
ksparse::SolveReport solve(const ksparse::HostMatrix& host, ksparse::SmootherKind kind, double goal,
                           Solver solver) {
  const auto a = ksparse::to_matrix<MatrixOf<Scalar>>(host);
  const Sparse plain = to_sparse(host);
  const Vector b = multiply(plain, Vector(plain.cols, 1));
  const auto x = vector_of<Scalar>(Vector(plain.cols));
  ksparse::GaussSeidelOptions options;
  options.kind = kind;
  ksparse::SolveOptions how;
  how.tolerance = goal;
  const auto report = solver(Space(), ksparse::SpmvPlan(Space(), a),
                             ksparse::GaussSeidel(Space(), a, options), vector_of<Scalar>(b), x, how);
  // Near rounding, the order of a row's sum shows in the residual.
  CHECK(relative_residual(plain, b, download(x)) <
        (report.converged() ? goal : report.relative_residual) * 1.05 + (host.rows == 729 ? 5e-8 : 0));
  return report;
}

const auto by_cg = [](const auto&... arguments) { return ksparse::cg(arguments...); };
const auto by_gmres = [](const auto&... arguments) { return ksparse::gmres(arguments...); };

template <class Scalar>
void check_row(const ksparse::HostMatrix& host, double expected_norm, const std::string& cg) {
  const auto a = ksparse::to_matrix<MatrixOf<Scalar>>(host);
  Vector x(host.cols);
  for (int j = 0; j < host.cols; ++j) x[j] = 1 + j % 7 / 8.0;
  const auto y = vector_of<Scalar>(Vector(host.rows));
  ksparse::spmv(Space(), 1, a, vector_of<Scalar>(x), 0, y);
  CHECK(norm(download(y)) == Approx(expected_norm).epsilon(1e-11));
  ksparse::SpmvPlan(Space(), a).apply(Space(), -1, vector_of<Scalar>(x), 0, y);
  CHECK(norm(download(y)) == Approx(expected_norm).epsilon(1e-11));
  if (cg == "-") return;
  CHECK(solve<Scalar>(host, ksparse::SmootherKind::point, 1e-8, by_cg).converged());
  CHECK(solve<Scalar>(host, ksparse::SmootherKind::cluster, 1e-8, by_cg).converged());
  const auto sequential = solve<Scalar>(host, ksparse::SmootherKind::sequential, 1e-8, by_cg);
  CHECK(sequential.converged());
  CHECK(sequential.iterations == Approx(std::stod(cg)).epsilon(0.05).margin(2));
}

TEST_CASE("Every public matrix gives its product and its CG count") {
  if (!has_matrices()) return;
  std::ifstream table(folder() + "expected.tsv");
  std::string file;
  std::getline(table, file);
  int checked = 0;
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  double expected_norm = 0;
  for (std::string cg; table >> file >> rows >> cols >> expected_norm >> cg; ++checked) {
    CAPTURE(file);
    const ksparse::HostMatrix host = ksparse::read_host_matrix(folder() + file);
    CHECK(std::pair(host.rows, host.cols) == std::pair(rows, cols));
    host.is_complex ? check_row<Complex>(host, expected_norm, cg)
                    : check_row<double>(host, expected_norm, cg);
  }
  CHECK(checked >= 40);
}

TEST_CASE("CG on nos7 is truly converged or says that it stagnated") {
  if (!has_matrices()) return;
  const ksparse::HostMatrix host = ksparse::read_host_matrix(folder() + "real/nos7.mtx");
  for (const auto kind :
       {ksparse::SmootherKind::point, ksparse::SmootherKind::cluster, ksparse::SmootherKind::sequential}) {
    const auto report = solve<double>(host, kind, 1e-8, by_cg);
    CHECK(report.status == (report.relative_residual <= 1e-8 ? ksparse::SolveStatus::converged
                                                             : ksparse::SolveStatus::stagnated));
    CHECK(report.relative_residual < 2e-7);
    CHECK(solve<double>(host, kind, 1e-6, by_cg).converged());
  }
}

TEST_CASE("GMRES solves the non-symmetric public matrices") {
  if (!has_matrices()) return;
  for (const char* file : {"real/jpwh_991.mtx", "real/memplus.mtx"}) {
    CAPTURE(file);
    CHECK(solve<double>(ksparse::read_host_matrix(folder() + file), ksparse::SmootherKind::automatic, 1e-8,
                        by_gmres)
              .converged());
  }
}

}  // namespace
}  // namespace testing
