// "Converged" means a right answer, however the rows, the columns and b are scaled.

#include "harness.hpp"

namespace testing::solves {
namespace {

Vector ramp(int order) {
  Vector x(order);
  for (int i = 0; i < order; ++i) x[i] = i / (order - 1.0);
  return x;
}

/// T(21), whose ends are held at 0 and 1 by a penalty.
std::pair<Sparse, Vector> penalty_system(double penalty) {
  Sparse a = tridiagonal(21);
  for (const int row : {0, 20}) diagonal_of(a, row) += penalty;
  Vector b(21);
  b[20] = penalty;
  return {a, b};
}

TEST_CASE("Penalty boundary conditions give the right answer") {
  for (const double penalty : {1e9, 1e30, 1e150}) {
    const auto [a, b] = penalty_system(penalty);
    for (const Method method : all_methods) {
      for (const Trial& trial : {Trial(), unpreconditioned()}) {
        if (method == Method::relax && !trial.smoother) continue;
        const Solved solved = solve(method, a, b, trial);
        CAPTURE(penalty, name_of(method), trial.smoother.has_value(), solved.message);
        CHECK(solved.converged());
        CHECK(error(solved.x, ramp(21)) < 1e-6);
      }
    }
  }
}

TEST_CASE("A guess that only meets the penalty rows is not converged") {
  const auto [a, b] = penalty_system(1e30);
  Trial trial;
  trial.guess = Vector(21);
  trial.guess->back() = 1;
  CHECK(error(solve(Method::cg, a, b, trial).x, ramp(21)) < 1e-6);
  trial.options.max_iterations = 0;
  const Solved solved = solve(Method::cg, a, b, trial);
  CHECK(solved.status == SolveStatus::iteration_limit);
  CHECK(solved.scaled_residual == Approx(0.5));
  CHECK(solved.says("with each row divided by its diagonal it is 5.00e-01"));
}

TEST_CASE("Each norm is met when it is chosen") {
  const auto [a, b] = penalty_system(1e9);
  Trial trial;
  trial.options.norm = ResidualNorm::residual;
  CHECK(solve(Method::cg, a, b, trial).iterations == 1);
  const ksparse::GaussSeidel smoother(Space(), upload(a));
  const auto preconditioned_norm = [&](const Vector& r) {
    const auto z = vector_of(Vector(r.size()));
    smoother.apply(Space(), vector_of(r), z);
    return norm(download(z));
  };
  for (const Method method : all_methods) {
    CAPTURE(name_of(method));
    trial.options.norm = ResidualNorm::scaled;
    const Solved by_diagonal = solve(method, a, b, trial);
    CHECK(by_diagonal.converged());
    CHECK(true_residuals(a, b, by_diagonal.x).scaled < 1.001e-8);

    trial.options.norm = ResidualNorm::preconditioned;
    const Solved solved = solve(method, a, b, trial);
    Vector r = multiply(a, solved.x);
    for (int i = 0; i < 21; ++i) r[i] = b[i] - r[i];
    CHECK(solved.converged());
    CHECK(solved.preconditioned_residual <= 1e-8);
    CHECK(solved.preconditioned_residual ==
          Approx(preconditioned_norm(r) / preconditioned_norm(b)).margin(1e-14));
  }
}

TEST_CASE("A well-scaled system takes the iterations of the plain residual test") {
  const Sparse a = to_sparse(ksparse::generate_host_matrix("mesh", 400));
  Trial plain;
  plain.options.norm = ResidualNorm::residual;
  for (const Method method : krylov_methods)
    CHECK(solve(method, a, rhs_for(a)).residuals == solve(method, a, rhs_for(a), plain).residuals);
}

TEST_CASE("An absolute tolerance is in the units of b") {
  const Sparse a = laplacian(10, 2);
  for (const double size : {1e-200, 1.0, 1e200}) {
    const Vector b(100, size);  // of norm 10 size
    Trial relative;
    relative.options.tolerance = 1e-4;
    Trial absolute;
    absolute.options.tolerance = 0;
    absolute.options.absolute_tolerance = 1e-3 * size;
    const Solved solved = solve(Method::cg, a, b, absolute);
    CHECK(solved.converged());
    CHECK(solved.iterations == solve(Method::cg, a, b, relative).iterations);
    absolute.options.absolute_tolerance = 11 * size;
    CHECK(solve(Method::gmres, a, b, absolute).iterations == 0);
  }
}

TEST_CASE("CG converges although the residual first rises by ten orders of magnitude") {
  Vector d(200);
  for (int i = 0; i < 200; ++i) d[i] = i % 2 == 0 ? 1e5 : 1e-5;
  Trial trial;
  trial.options.tolerance = 1e-4;
  trial.smoother->kind = ksparse::SmootherKind::sequential;
  const Solved solved = solve(Method::cg, scaled(tridiagonal(200, 2.1), d, d), Vector(200, 1), trial);
  CHECK(solved.converged());
  CHECK(solved.residuals.at(1) > 1e8);
}

TEST_CASE("An answer outside the range is never converged") {
  const Sparse identity = dense({{1, 0}, {0, 1}});
  for (const Method method : all_methods) {
    for (const Solved& solved : {solve(method, scaled(identity, 1e-200), {1e200, 1e200}),
                                 solve(method, scaled(identity, 1e200), {1e-200, 1e-200}),
                                 solve(method, scaled(identity, 3), {1e-320, 2e-320})}) {
      CAPTURE(name_of(method), solved.message);
      CHECK(!solved.converged());
      CHECK(solved.says("outside the range"));
    }
    CHECK(solve(method, identity, {1e-320, 2e-320}).x == Vector{1e-320, 2e-320});
  }
}

TEST_CASE("The sizes of A, b and the guess do not change a solve") {
  const Sparse a = tridiagonal(20);
  for (const Method method : krylov_methods) {
    for (Trial trial : {Trial(), unpreconditioned()}) {
      CAPTURE(name_of(method), trial.smoother.has_value());
      const int iterations = solve(method, a, Vector(20, 1), trial).iterations;
      const auto check = [&](double a_size, double b_size) {
        const Solved solved = solve(method, scaled(a, a_size), Vector(20, b_size), trial);
        CAPTURE(a_size, b_size, solved.message);
        CHECK(solved.converged());
        CHECK(std::abs(solved.iterations - iterations) <= 1);
      };
      for (const double size : {1e-300, 1e-200, -1.0, 1e200, 1e300}) check(size, 1);
      check(1, 1e306);
      check(1e10, 1.7e308);
      trial.guess = Vector(20, 1);
      check(1, 1e-160);
    }
  }
}

TEST_CASE("The caller's diagonal sets the scaled norm") {
  const Sparse a = laplacian(6, 2);
  Trial trial = unpreconditioned();
  trial.options.max_iterations = 3;
  solve(Method::cg, a, rhs_for(a), trial);
  constexpr const char* estimate = "KokkosSparse::solve::row_sizes[estimated]";
  CHECK((events().kernels.count(estimate) > 0) == is_recording());
  events() = {};
  trial.options.diagonal = vector_of(Vector(36, -4));
  const Solved solved = solve(Method::cg, a, rhs_for(a), trial);
  CHECK(solved.scaled_residual == Approx(solved.relative_residual));
  solve(Method::cg, a, rhs_for(a));
  CHECK(events().kernels.count(estimate) == 0);
  trial.options.diagonal = vector_of(Vector(35, 4));
  CHECK_REFUSED(solve(Method::cg, a, rhs_for(a), trial), "options.diagonal: expected 36 x 1, given 35 x 1");
  trial.options.diagonal = vector_of<Complex>(Vector(36, 4));
  CHECK_REFUSED(solve(Method::cg, a, rhs_for(a), trial), "the scalar type and the memory space of x");
}

TEST_CASE("Reports hold for rows and columns that are scaled at random") {
  constexpr int seeds = 144;
  int converged = 0;
  for (int seed = 0; seed < seeds; ++seed) {
    Random random(seed);
    const Method method = all_methods[seed % 6];
    const bool is_symmetric = method == Method::cg || method == Method::minres;
    const Sparse grid = laplacian(draw(random, 3, 7), 2);
    const int order = grid.size();
    const auto scales = [&](int spread) {
      const double common = std::pow(10.0, draw(random, -60, 60));
      Vector found(order);
      for (Number& scale : found)
        scale = common * std::pow(10.0, draw(random, -10 * spread, 10 * spread) / 10.0);
      return found;
    };
    const Vector left = scales(draw(random, 0, 8));
    const Vector right = is_symmetric ? left : scales(draw(random, 0, 8));
    const Sparse a = scaled(is_symmetric ? grid : revalued(random, grid, false), left, right);
    Vector b = random_vector(random, order, false);
    for (int i = 0; i < order; ++i) b[i] *= seed % 4 > 0 ? left[i] : left[0];

    Trial trial = draw(random, 0, 3) > 0 ? Trial() : unpreconditioned();
    trial.options.norm = static_cast<ResidualNorm>(draw(random, 0, 2));
    trial.options.max_iterations = draw(random, 0, 4) > 0 ? 300 : draw(random, 0, 5);
    Vector diagonal(order);
    for (int i = 0; i < order; ++i) diagonal[i] = a.at(i, i);
    if (!trial.smoother) trial.options.diagonal = vector_of(diagonal);
    trial.guess = random_vector(random, order, false);
    for (int i = 0; i < order; ++i) (*trial.guess)[i] *= seed % 5 == 0 ? 1.0 / right[i] : 0.0;

    CAPTURE(seed);
    const Solved solved = solve(method, a, b, trial);
    const TrueResiduals found = true_residuals(a, b, solved.x);
    CHECK(solved.scaled_residual == Approx(found.scaled).epsilon(1e-6).margin(found.scaled_rounding));
    if (trial.options.norm == ResidualNorm::scaled) {
      CHECK(solved.converged() == (solved.scaled_residual <= 1e-8));
      CHECK(found.scaled <= true_residuals(a, b, *trial.guess).scaled * (1 + 1e-12));
    } else if (trial.options.norm == ResidualNorm::automatic) {
      CHECK(solved.converged() == (solved.relative_residual <= 1e-8 && solved.scaled_residual <= 1e-5));
    }
    converged += solved.converged() ? 1 : 0;
  }
  CHECK(converged > seeds / 2);
  CHECK(converged < seeds);
}

}  // namespace
}  // namespace testing::solves
