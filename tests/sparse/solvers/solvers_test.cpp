#include "harness.hpp"

namespace testing::solves {
namespace {

TEST_CASE("An indefinite system diverges under relaxation, breaks CG down, and yields to GMRES") {
  const Sparse a = dense({{1, 3}, {3, 1}});
  const SolveReport relaxed = solve(Method::relax, a, {4, 4});
  CHECK(relaxed.status == SolveStatus::diverged);
  CHECK(relaxed.iterations < 20);
  const Sparse other = dense({{1, 3}, {3, 1.001}});
  for (const Sparse& smoothed : {a, other}) {
    Trial trial;
    trial.smoothed = smoothed;
    const SolveReport report = solve(Method::cg, a, {4, 4}, trial);
    CHECK(report.status == SolveStatus::breakdown);
    CHECK(report.message.find("not positive definite; try GMRES") != std::string::npos);
  }
  CHECK(solve(Method::gmres, a, {4, 4}).converged());
}

TEST_CASE("Every method converges, and stops at its limit") {
  const Sparse a = laplacian(12, 2);
  for (const Method method : all_methods) {
    CAPTURE(method);
    CHECK(solve(method, a, rhs_for(a)).converged());
    Trial trial;
    for (const int limit : {0, 3}) {
      trial.options.max_iterations = limit;
      const SolveReport report = solve(method, a, rhs_for(a), trial);
      CHECK(report.status == SolveStatus::iteration_limit);
      CHECK(report.iterations == limit);
    }
  }
}

TEST_CASE("The size of b and the sign of A do not matter") {
  Sparse a = laplacian(10, 2);
  const int iterations = solve(Method::cg, a, rhs_for(a)).iterations;
  for (auto& row : a.rows) {
    for (Entry& entry : row) entry.value = -entry.value;
  }
  for (const double scale : {1e-200, 1e200}) {
    Vector b = rhs_for(a);
    for (Number& value : b) value *= scale;
    CHECK(solve(Method::cg, a, b).iterations == iterations);
  }
}

TEST_CASE("Fused CG takes the steps of plain CG, and only for the same matrix") {
  const Sparse a = to_sparse(ksparse::generate_host_matrix("powerlaw", 20000));
  const Sparse grid = to_sparse(ksparse::generate_host_matrix("elastic", 9));
  for (const Sparse* matrix : {&a, &grid}) {
    for (const auto kind :
         {ksparse::SmootherKind::point, ksparse::SmootherKind::cluster, ksparse::SmootherKind::sequential}) {
      Trial trial;
      trial.smoother->kind = kind;
      trial.smoother->omega = kind == ksparse::SmootherKind::point ? 1.25 : 1;
      const SolveReport fused = solve(Method::cg, *matrix, rhs_for(*matrix), trial);
      trial.options.sum = [](double*, int) {};
      const SolveReport unfused = solve(Method::cg, *matrix, rhs_for(*matrix), trial);
      CHECK(std::abs(fused.iterations - unfused.iterations) <= 1);
      CHECK(fused.residuals.at(5) == Approx(unfused.residuals.at(5)).epsilon(1e-6));
    }
  }
  const char* label = "KokkosSparse::gauss_seidel::PSGS[point,forward,fused_cg]";
  CHECK((events().kernels.count(label) > 0) == is_recording());
  events() = {};
  Sparse nearby = grid;
  nearby.rows[7][0].value *= 1.01;
  nearby.rows[0][7].value = nearby.rows[7][0].value;
  Trial trial;
  trial.smoothed = nearby;
  CHECK(solve(Method::cg, grid, rhs_for(grid), trial).converged());
  CHECK(events().kernels.count(label) == 0);
}

TEST_CASE("Fused CG honours the caller's diagonal") {
  const Sparse a = laplacian(15, 2);
  const ksparse::SpmvPlan plan(Space(), upload(a));
  const ksparse::GaussSeidel smoother(Space(), upload(a), ksparse::GaussSeidelOptions(),
                                      vector_of(Vector(a.size(), 5)));
  SolveOptions plain;
  plain.sum = [](double*, int) {};
  const SolveReport fused =
      ksparse::cg(Space(), plan, smoother, vector_of(rhs_for(a)), vector_of(Vector(a.size())));
  const SolveReport unfused =
      ksparse::cg(Space(), plan, smoother, vector_of(rhs_for(a)), vector_of(Vector(a.size())), plain);
  CHECK(fused.converged());
  CHECK(fused.residuals.at(5) == Approx(unfused.residuals.at(5)).epsilon(1e-6));
}

TEST_CASE("Complex systems are solved") {
  Random random(5);
  const Sparse general = revalued(random, laplacian(20, 2), true);
  for (const Method method : {Method::gmres, Method::fgmres, Method::bicgstab})
    CHECK(solve<Complex>(method, general, rhs_for(general, true)).converged());
  Sparse hermitian = laplacian(20, 2);
  for (int row = 0; row < hermitian.size(); ++row) {
    for (Entry& entry : hermitian.rows[row])
      entry.value *= std::polar(1.0, 0.01 * (entry.column - row) * (entry.column + row));
  }
  for (const Method method : {Method::cg, Method::minres})
    CHECK(solve<Complex>(method, hermitian, rhs_for(hermitian, true)).converged());
}

TEST_CASE("GMRES restarts, and reports a singular system") {
  const Sparse a = laplacian(20, 2);
  Trial trial;
  trial.options.restart = 3;
  CHECK(solve(Method::gmres, a, rhs_for(a), trial).iterations >
        solve(Method::gmres, a, rhs_for(a)).iterations);
  const SolveStatus status = solve(Method::gmres, dense({{1, 1}, {1, 1}}), {1, 2}).status;
  CHECK((status == SolveStatus::breakdown || status == SolveStatus::stagnated));
}

TEST_CASE("Right-hand sides are solved together, each to the tolerance, from a given guess") {
  const Sparse a = laplacian(12, 2);
  Random random(2);
  std::vector<Vector> b = random_columns(random, a.size(), 5, false);
  const std::vector<Vector> guess = random_columns(random, a.size(), 5, false);
  b[1] = Vector(a.size());
  b[2] = multiply(a, guess[2]);
  for (Number& value : b[3]) value *= 1e3;
  for (const Method method : all_methods) {
    const auto x = upload_columns<Kokkos::View<double**, Kokkos::LayoutRight, Device>>(guess);
    const SolveReport report =
        solve_by(method, ksparse::SpmvPlan(Space(), upload(a)), ksparse::GaussSeidel(Space(), upload(a)),
                 upload_columns<Vectors<double>>(b), x, SolveOptions());
    CHECK(report.converged());
    CHECK(report.column_residuals.size() == 5);
    CHECK(download(x, 1) == b[1]);
    CHECK(download(x, 2) == guess[2]);
    for (const int j : {0, 3, 4}) CHECK(relative_residual(a, b[j], download(x, j)) < 1.01e-8);
  }
}

struct Doubling {
  // NOLINTBEGIN(performance-unnecessary-value-param): a caller may take Views by value
  void apply(const Space& space, double alpha, Kokkos::View<const double*, Device> x, double beta,
             Kokkos::View<double*, Device> y) const {
    // NOLINTEND(performance-unnecessary-value-param)
    ksparse::spmv(space, 2 * alpha, a, x, beta, y);
  }
  Matrix a;
};

TEST_CASE("A solver takes the caller's operator, sums through the hook, and reports each iteration") {
  const Sparse a = laplacian(10, 2);
  for (const Method method : krylov_methods) {
    // As if a second rank held a copy of the system.
    SolveOptions options;
    int sums = 0;
    options.sum = [&](double* values, int count) {
      ++sums;
      for (int k = 0; k < count; ++k) values[k] *= 2;
    };
    std::vector<double> seen{1};
    options.on_iteration = [&](int iteration, double residual) {
      CHECK(iteration == static_cast<int>(seen.size()));
      seen.push_back(residual);
    };
    const auto x = vector_of(Vector(a.size()));
    const SolveReport report =
        solve_by(method, Doubling{upload(a)}, ksparse::NoPreconditioner(), vector_of(rhs_for(a)), x, options);
    CHECK(report.converged());
    CHECK(seen == report.residuals);
    CHECK(sums > report.iterations);
    CHECK(relative_residual(a, rhs_for(a), download(x)) == Approx(0.5));
  }
}

TEST_CASE("Misuse of a solver is refused, and x stays") {
  const ksparse::SpmvPlan plan(Space(), upload(dense({{2, 1}, {1, 2}})));
  const ksparse::NoPreconditioner none;
  const auto x = vector_of({1, 2});
  SolveOptions options;
  options.tolerance = -1;
  CHECK_REFUSED(ksparse::cg(Space(), plan, none, vector_of({1, 1}), x, options),
                "ksparse::cg: options.tolerance");
  CHECK_REFUSED(ksparse::cg(Space(), plan, none, vector_of({1, nan}), x), "b: expected finite values");
  CHECK_REFUSED(ksparse::gmres(Space(), plan, none, vector_of({1}), x), "x: expected 1 x 1, given 2 x 1");
  CHECK_REFUSED(ksparse::relax(Space(), plan, none, x, x), "b and x");
  CHECK(download(x) == Vector{1, 2});
  CHECK(ksparse::cg(Space(), ksparse::SpmvPlan(Space(), Matrix()), none, vector_of({}), vector_of({}))
            .converged());
}

}  // namespace
}  // namespace testing::solves
