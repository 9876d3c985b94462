// The C++ of docs/multigrid.md, on a braced beam of elastic bars.

#include <ksparse/ksparse.hpp>

#include <array>
#include <iostream>

#include "support/catch.hpp"

namespace example {
namespace {

using Matrix = KokkosSparse::CrsMatrix<double, int, ksparse::DefaultDevice>;
using Vector = Kokkos::View<double*, ksparse::DefaultDevice>;
using Points = Kokkos::View<double**, ksparse::DefaultDevice>;

constexpr int side = 6;
constexpr int joints = side * side * 40;

std::array<int, 3> place_of(int joint) { return {joint % side, joint / side % side, joint / side / side}; }

/// A bar joins each joint to its 26 neighbours. Those at z = 0 are also held by springs.
Matrix stiffness(double modulus) {
  ksparse::HostMatrix a{3LL * joints, 3LL * joints, false, {0}, {}, {}, {}};
  for (int row = 0; row < a.rows; ++row) {
    const auto here = place_of(row / 3);
    double own[3] = {};
    own[row % 3] = here[2] == 0 ? modulus : 0;
    const auto add = [&](int column, double value) {
      a.columns.push_back(column);
      a.values.push_back(value);
    };
    for (int neighbour = 0; neighbour < 27; ++neighbour) {
      const int bar[] = {neighbour % 3 - 1, neighbour / 3 % 3 - 1, neighbour / 9 - 1};
      const int other = row / 3 + bar[0] + side * (bar[1] + side * bar[2]);
      if (other < 0 || other >= joints || other == row / 3 ||
          place_of(other) != std::array{here[0] + bar[0], here[1] + bar[1], here[2] + bar[2]})
        continue;
      for (int axis = 0; axis < 3; ++axis) {
        own[axis] += modulus * bar[row % 3] * bar[axis];
        add(3 * other + axis, -modulus * bar[row % 3] * bar[axis]);
      }
    }
    for (int axis = 0; axis < 3; ++axis) add(row - row % 3 + axis, own[axis]);
    a.row_offsets.push_back(static_cast<std::int64_t>(a.columns.size()));
  }
  return ksparse::to_matrix<Matrix>(a);
}

Points joint_coordinates() {
  ksparse::HostArray points{joints, 3, false, {}};
  for (int k = 0; k < 3 * joints; ++k) points.values.push_back(place_of(k % joints)[k / joints]);
  return ksparse::to_vectors<Points>(points);
}

struct Beam {
  Kokkos::DefaultExecutionSpace space;
  Matrix a = stiffness(1);
  Vector b = ksparse::to_vectors<Vector>({3LL * joints, 1, false, std::vector(3LL * joints, 1.0)});
  Vector x{"KokkosSparse::Test::x", 3LL * joints};

  template <class Preconditioner>
  int iterations(const Matrix& matrix, const Preconditioner& preconditioner) const {
    Kokkos::deep_copy(x, 0.0);
    const auto report = ksparse::cg(space, ksparse::SpmvPlan(space, matrix), preconditioner, b, x);
    REQUIRE(report.converged());
    return report.iterations;
  }
};

TEST_CASE_METHOD(Beam, "the manual's elasticity") {
  const Points coordinates = joint_coordinates();
  const Matrix stiffer = stiffness(4);

  ksparse::MultigridOptions options;
  options.coordinates = coordinates;  // a View with a row (x, y, z) for each node
  ksparse::Multigrid multigrid(space, a, options);
  std::cout << multigrid;

  const ksparse::SpmvPlan plan(space, a);
  const ksparse::SolveReport report = ksparse::cg(space, plan, multigrid, b, x);

  multigrid.update_values(space, stiffer);  // the same pattern

  REQUIRE(report.converged());
  CHECK(iterations(stiffer, multigrid) == report.iterations);
  CHECK(2 * report.iterations < iterations(a, ksparse::Multigrid(space, a)));
  CHECK(5 * report.iterations < iterations(a, ksparse::GaussSeidel(space, a)));
}

TEST_CASE_METHOD(Beam, "the manual's Chebyshev") {
  ksparse::ChebyshevOptions options;
  options.degree = 4;
  const ksparse::Chebyshev polynomial(space, a, options);
  polynomial.apply(space, b, x);

  CHECK(3 * iterations(a, polynomial) < iterations(a, ksparse::NoPreconditioner()));
}

}  // namespace
}  // namespace example
