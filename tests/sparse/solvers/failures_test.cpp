// A solve that fails leaves a useful x, and says why.

#include "harness.hpp"

namespace testing::solves {
namespace {

/// Random, with a mean that is `share` of its size. That is then its least residual on a Neumann problem.
Vector with_mean(int order, double share, int seed = 4) {
  Random random(seed);
  Vector b = random_vector(random, order, false);
  const Number mean = std::accumulate(b.begin(), b.end(), Number()) / Number(order);
  for (Number& value : b) value -= mean;
  const double size = norm(b) / std::sqrt(order);
  for (Number& value : b) value += share * size;
  return b;
}

TEST_CASE("An inconsistent singular system fails no worse than the guess, and is called singular") {
  const Sparse a = neumann(tridiagonal(8));
  Vector d(8);
  for (int i = 0; i < 8; ++i) d[i] = 1 + i % 3;
  for (const Method method : all_methods) {
    for (Trial trial : {Trial(), unpreconditioned()}) {
      if (method == Method::relax && !trial.smoother) continue;
      trial.options.max_iterations = 300;
      CAPTURE(name_of(method), trial.smoother.has_value());
      const Solved constant = solve(method, a, Vector(8, 1), trial);
      CHECK(constant.relative_residual <= 1);
      CHECK(constant.cause == FailureCause::rows_sum_to_zero);
      CHECK(constant.says("the matrix seems singular"));
      const Solved other = solve(method, scaled(a, d, d), Vector(8, 1), trial);
      CAPTURE(other.message);
      CHECK(other.cause == FailureCause::singular);
    }
  }
}

TEST_CASE(
    "A nearly consistent Neumann problem ends near its least residual, and is solved given the null space") {
  const Sparse a = neumann(laplacian(32, 2));
  const Vector b = with_mean(1024, 1e-6);
  for (const Method method : krylov_methods) {
    Trial trial;
    trial.options.max_iterations = 400;
    const Solved failed = solve(method, a, b, trial);
    CAPTURE(name_of(method), failed.message);
    CHECK(failed.cause == FailureCause::rows_sum_to_zero);
    if (method == Method::cg) CHECK(failed.status != SolveStatus::iteration_limit);
    const auto is_near = [](const Solved& own) { return own.relative_residual < 1e-5 && norm(own.x) < 1e6; };
    if (method ==
        Method::bicgstab) {  // whose path is erratic: about one b in 25 never comes near with a small x
      int near = 0;
      for (int seed = 0; seed < 6; ++seed)
        near += is_near(solve(method, a, with_mean(1024, 1e-6, seed), trial)) ? 1 : 0;
      CHECK(near >= 3);
    } else {
      CHECK(is_near(failed));
      CHECK(failed.relative_residual < 5e-6);
    }

    trial.options.null_space.constant = true;
    const Solved solved = solve_unchecked(method, a, b, trial);
    CHECK(solved.converged());
    CHECK(solved.null_space_residual == Approx(1e-6).epsilon(1e-3));
    CHECK(solved.says("besides 1.00e-06 in the null space"));
    CHECK(true_residuals(a, with_mean(1024, 0), solved.x).plain < 1.01e-8);
    CHECK(std::abs(std::accumulate(solved.x.begin(), solved.x.end(), Number())) < 1e-9);
  }
}

TEST_CASE("A null space may be any vectors that span it, of a matrix that is not symmetric") {
  // Two chains that are not connected, with their rows scaled.
  Sparse chains = tridiagonal(12);
  chains.rows[5].pop_back();
  chains.rows[6].erase(chains.rows[6].begin() + 1);
  Vector rows(12);
  Vector first(12);
  for (int i = 0; i < 12; ++i) {
    rows[i] = 1 + i % 4;
    first[i] = i < 6 ? 1e-200 : 0;
  }
  const Sparse a = scaled(neumann(chains), rows, Vector(12, 1));
  Trial trial;
  trial.options.null_space = {
      true, upload_columns<Kokkos::View<double**, Kokkos::LayoutRight, Device>>({first, Vector(12, 2)})};
  for (const Method method : {Method::gmres, Method::bicgstab}) {
    const Vector b = multiply(a, rhs_for(a));
    const Solved solved = solve_unchecked(method, a, b, trial);
    CHECK(solved.converged());
    CHECK(true_residuals(a, b, solved.x).plain < 1e-7);
    CHECK(std::abs(std::accumulate(solved.x.begin(), solved.x.begin() + 6, Number())) < 1e-12);
  }
  CHECK_REFUSED(solve(Method::gmres, tridiagonal(12), rows, trial),
                "vector 1 of 2, which it does not map to zero");
}

TEST_CASE("One bad right-hand side does not stop the others") {
  const Sparse a = neumann(laplacian(32, 2));
  const Vector consistent = with_mean(1024, 0);
  const ksparse::SpmvPlan plan(Space(), upload(a));
  const ksparse::GaussSeidel smoother(Space(), upload(a));
  SolveOptions options;
  options.max_iterations = 200;
  for (const Method method : krylov_methods) {
    CAPTURE(name_of(method));
    const auto x = upload_columns<Vectors<double>>(std::vector(3, Vector(1024)));
    const SolveReport report = solve_by(
        method, plan, smoother,
        upload_columns<Vectors<double>>({consistent, Vector(1024, 1), Vector(1024, nan)}), x, options);
    CHECK(true_residuals(a, consistent, download(x, 0)).plain < 1.01e-8);
    CHECK(report.column_statuses.at(0) == SolveStatus::converged);
    CHECK(report.column_statuses.at(1) != SolveStatus::converged);
    CHECK(report.column_residuals.at(1) <= 1);
    CHECK(download(x, 2) == Vector(1024));
    CHECK(report.message.find("for 2 of 3 right-hand sides: b holds a NaN") != std::string::npos);
  }
}

struct GivesNan {
  template <class R, class Z>
  void apply(const Space& space, const R& r, const Z& z) const {
    plan.apply(space, nan, r, 0, z);
  }
  const ksparse::SpmvPlan<Matrix>& plan;
};

TEST_CASE("A NaN in the guess, the matrix or the preconditioner is named") {
  const Sparse a = tridiagonal(5);
  Sparse spoilt = a;
  spoilt.rows[2][1].value = nan;
  const ksparse::SpmvPlan plan(Space(), upload(a));
  for (const Method method : all_methods) {
    CAPTURE(name_of(method));
    Trial trial;
    trial.guess = Vector{1, 2, 3, 4, 5};
    const Solved in_matrix = solve_unchecked(method, spoilt, Vector(5, 1), trial);
    CHECK(in_matrix.says("the matrix holds a NaN"));
    CHECK(in_matrix.x == trial.guess);
    trial.guess->back() = nan;
    const Solved in_guess = solve_unchecked(method, a, Vector(5, 1), trial);
    CHECK(in_guess.status == SolveStatus::breakdown);
    CHECK(in_guess.says("the guess in x holds a NaN"));
    const auto x = vector_of(Vector(5));
    CHECK(solve_by(method, plan, GivesNan{plan}, vector_of(Vector(5, 1)), x).cause ==
          FailureCause::preconditioner_not_finite);
    CHECK(download(x) == Vector(5));
  }
}

TEST_CASE("A smoother that amplifies errors is named, and the advice works") {
  // Central differences for strong convection: a sweep multiplies errors by about 5 in each row.
  Sparse a = tridiagonal(60);
  for (int i = 0; i < 60; ++i) {
    for (Entry& entry : a.rows[i]) entry.value += 9.0 * (entry.column - i);
  }
  Trial trial;
  trial.smoother->kind = ksparse::SmootherKind::sequential;
  trial.options.max_iterations = 200;
  for (const Method method : {Method::gmres, Method::bicgstab}) {
    const Solved solved = solve(method, a, rhs_for(a), trial);
    CAPTURE(solved.message);
    CHECK(solved.says("the preconditioner amplifies errors on this matrix; try without it"));
  }
  CHECK(solve(Method::gmres, a, rhs_for(a), unpreconditioned()).converged());
}

TEST_CASE("A tolerance below rounding is blamed on rounding") {
  const Sparse a = laplacian(8, 2);
  Trial trial;
  trial.options.tolerance = 0;
  for (const Method method : all_methods) {
    const Solved solved = solve(method, a, rhs_for(a), trial);
    CAPTURE(name_of(method), solved.message);
    CHECK(solved.status == SolveStatus::stagnated);
    CHECK(solved.cause == FailureCause::rounding);
  }
}

}  // namespace
}  // namespace testing::solves
