#include "multigrid.hpp"

#include "support/catch.hpp"

namespace example {
namespace {

/// Solves for a right-hand side with smooth and rough parts, and returns CG's iterations.
template <class Preconditioner>
int iterations(const ksparse::HostMatrix& a, const Preconditioner& preconditioner) {
  ksparse::HostArray values{a.rows, 1, false, {}};
  for (std::int64_t row = 0; row < a.rows; ++row)
    values.values.push_back(static_cast<double>(row * row % 101) - 40);
  const Space space;
  const ksparse::SpmvPlan plan(space, ksparse::to_matrix<Matrix>(a));
  const Vector x("KokkosSparse::Test::x", a.rows);
  const auto report = ksparse::cg(space, plan, preconditioner, ksparse::to_vectors<Vector>(values), x);
  REQUIRE(report.converged());
  return report.iterations;
}

TEST_CASE("multigrid needs far fewer iterations than one sweep, the more so as the grid grows") {
  double last_gain = 2;
  for (const int side : {10, 20, 40}) {
    const auto a = ksparse::generate_host_matrix("stencil7", side);
    const int sweep = iterations(a, ksparse::GaussSeidel(Space(), ksparse::to_matrix<Matrix>(a)));
    const int cycle = iterations(a, Multigrid(Space(), a));
    CAPTURE(side, sweep, cycle);
    const double gain = static_cast<double>(sweep) / cycle;
    CHECK(gain > last_gain);
    last_gain = gain;
  }
  CHECK(last_gain > 5);
}

TEST_CASE("a multigrid with updated values equals one that was set up on them") {
  auto a = ksparse::generate_host_matrix("stencil7", 12);
  Multigrid multigrid(Space(), a);
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) {
      if (a.column(k) == row) a.values[k] *= static_cast<double>(1 + row % 9);
    }
  }
  const int stale = iterations(a, multigrid);
  multigrid.update_values(Space(), a);
  const int updated = iterations(a, multigrid);
  CHECK(updated == iterations(a, Multigrid(Space(), a)));
  CHECK(2 * updated < stale);
}

}  // namespace
}  // namespace example
