#pragma once

#include "problems.hpp"
#include "support/device.hpp"
#include "support/events.hpp"

namespace testing::multigrid {

using namespace problems;
using ksparse::MultigridOptions;
using ksparse::MultigridSmoother;

inline Vector some_vector(int size, bool complex = false, int seed = 1) {
  Random random(seed);
  return random_vector(random, size, complex);
}

inline Sparse scaled(const Sparse& a, double factor) {
  return changed(a, [&](int, int, Number value) { return factor * value; });
}

/// Factors from 0.01 to 100 with no pattern, which give a row or an unknown other units.
inline double odd_unit(int row) { return std::pow(100.0, std::sin(1.7 * row * row)); }

inline Sparse with_scaled_rows(const Sparse& a) {
  return changed(a, [](int i, int, Number value) { return odd_unit(i) * value; });
}

/// Hermitian and definite, with phases that no change of basis removes: a magnetic field.
inline Sparse magnetic(int side) {
  return changed(laplacian(side, 2), [&](int i, int j, Number value) {
    const int height = i / side;
    return std::abs(i - j) == 1 ? value * std::polar(1.0, 2.0 * (i - j) * height / (side * side)) : value;
  });
}

inline MultigridOptions with_coordinates(const Grid& grid, double shift = 0) {
  std::vector<Vector> columns(grid.dimensions, Vector(grid.nodes()));
  for (int node = 0; node < grid.nodes(); ++node) {
    for (int axis = 0; axis < grid.dimensions; ++axis) columns[axis][node] = shift + grid.point(node)[axis];
  }
  MultigridOptions options;
  options.coordinates = upload_columns<Vectors<double>>(columns);
  return options;
}

template <class Scalar = double, class Preconditioner>
Vector applied(const Preconditioner& preconditioner, const Vector& b,
               const ksparse::SweepOptions& options = {}, const Vector& guess = {}) {
  const auto x = vector_of<Scalar>(guess.empty() ? Vector(b.size(), nan) : guess);
  preconditioner.apply(Space(), vector_of<Scalar>(b), x, options);
  return download(x);
}

enum class Krylov { cg, gmres };

/// The iterations to 1e-8 for a b in the range of `a`. It checks the residual by itself.
template <class Scalar = double, class Preconditioner>
int iterations_with(const Sparse& a, const Preconditioner& preconditioner, Krylov method = Krylov::cg) {
  const Vector b = multiply(a, some_vector(a.size(), is_complex<Scalar>));
  const auto x = vector_of<Scalar>(Vector(b.size()));
  const ksparse::SpmvPlan plan(Space(), upload<MatrixOf<Scalar>>(a));
  ksparse::SolveOptions options;
  options.max_iterations = 1000;
  const auto report = method == Krylov::cg
                          ? ksparse::cg(Space(), plan, preconditioner, vector_of<Scalar>(b), x, options)
                          : ksparse::gmres(Space(), plan, preconditioner, vector_of<Scalar>(b), x, options);
  INFO(report.message);
  CHECK(report.converged());
  CHECK(relative_residual(a, b, download(x)) < 1.1e-8);
  return report.iterations;
}

/// The same with a multigrid, which must have coarse levels.
template <class Scalar = double>
int iterations(const Sparse& a, MultigridOptions options = {}, Krylov method = Krylov::cg) {
  options.coarsest_rows = 40;
  const ksparse::Multigrid multigrid(Space(), upload<MatrixOf<Scalar>>(a), options);
  INFO(multigrid);
  CHECK(multigrid.summary().levels.size() > 1);
  CHECK(multigrid.summary().warning.empty());
  return iterations_with<Scalar>(a, multigrid, method);
}

/// |<u, M v> - <M u, v>| against its bound. It checks that M is positive on both.
template <class Scalar = double, class Preconditioner>
double asymmetry(const Preconditioner& preconditioner, int rows) {
  const auto dot = [](const Vector& x, const Vector& y) {
    Number sum = 0;
    for (std::size_t k = 0; k < x.size(); ++k) sum += std::conj(x[k]) * y[k];
    return sum;
  };
  const Vector u = some_vector(rows, is_complex<Scalar>, 1);
  const Vector v = some_vector(rows, is_complex<Scalar>, 2);
  const Vector mu = applied<Scalar>(preconditioner, u);
  const Vector mv = applied<Scalar>(preconditioner, v);
  CHECK(std::min(dot(u, mu).real(), dot(v, mv).real()) > 0);
  return std::abs(dot(u, mv) - dot(mu, v)) / std::sqrt(std::abs(dot(u, mu) * dot(v, mv)));
}

}  // namespace testing::multigrid
