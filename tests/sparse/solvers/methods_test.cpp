// What is particular to each method.

#include "harness.hpp"

namespace testing::solves {
namespace {

/// [A B^T; B 0] on a staggered grid of side x side cells with walls all round. The pressures come last.
Sparse stokes(int side) {
  const int faces = side * (side - 1);
  const int order = 2 * faces + side * side;
  Sparse a{order, std::vector<std::vector<Entry>>(order)};
  for (int row = 0; row < 2 * faces; ++row) {
    const int along = row % (side - 1);
    const int across = row % faces / (side - 1);
    a.rows[row].push_back({row, 4});
    for (const int step : {-1, 1}) {
      if (along + step >= 0 && along + step < side - 1) a.rows[row].push_back({row + step, -1});
      if (across + step >= 0 && across + step < side) a.rows[row].push_back({row + step * (side - 1), -1});
      const int cell = along + (step + 1) / 2;
      const int pressure = 2 * faces + (row < faces ? across * side + cell : cell * side + across);
      a.rows[row].push_back({pressure, step});
      a.rows[pressure].push_back({row, step});
    }
  }
  return a;
}

TEST_CASE("MINRES solves a Stokes system with a zero block") {
  const Sparse a = stokes(8);
  const Vector b = multiply(a, rhs_for(a));
  const Solved plain = solve(Method::minres, a, b, unpreconditioned());
  CHECK(plain.converged());
  CHECK(std::is_sorted(plain.residuals.rbegin(), plain.residuals.rend()));

  // Sweeps on the velocities, and the identity on the pressures.
  Trial blocks;
  blocks.smoothed = a;
  for (int row = 0; row < a.size(); ++row) {
    auto& entries = blocks.smoothed->rows[row];
    entries.erase(
        std::remove_if(entries.begin(), entries.end(), [](const Entry& e) { return e.column >= 112; }),
        entries.end());
    if (row >= 112) entries = {{row, 1}};
  }
  const Solved preconditioned = solve(Method::minres, a, b, blocks);
  CHECK(preconditioned.converged());
  CHECK(preconditioned.iterations < plain.iterations);
}

TEST_CASE("MINRES takes the steps of full GMRES, and names a preconditioner that is not definite") {
  const Sparse a = tridiagonal(40, 1.5);
  const Solved by_minres = solve(Method::minres, a, rhs_for(a), unpreconditioned());
  CHECK(by_minres.converged());
  CHECK(by_minres.residuals.at(15) ==
        Approx(solve(Method::gmres, a, rhs_for(a), unpreconditioned()).residuals.at(15)));
  const Solved failed = solve(Method::minres, dense({{2, 1, 0}, {1, -2, 1}, {0, 1, 2}}), {1, 2, 4});
  CHECK(failed.says("the preconditioner is not positive definite"));
}

TEST_CASE("BiCGStab gets past the breakdowns of its first shadow vector") {
  CHECK(solve(Method::bicgstab, dense({{0, 1}, {-1, 0}}), {1, 2}, unpreconditioned()).converged());
  Sparse a = tridiagonal(30);
  a.rows[29] = {{29, 1}};
  Vector b(30);
  b[29] = 1;
  CHECK(solve(Method::bicgstab, a, b, unpreconditioned()).converged());
}

/// A few iterations of CG, which is another map for each input.
struct InnerSolve {
  template <class R, class Z>
  void apply(const Space& space, const R& r, const Z& z) const {
    SolveOptions options;
    options.max_iterations = 4;
    plan.apply(space, 0, r, 0, z);
    ksparse::cg(space, plan, smoother, r, z, options);
  }
  const ksparse::SpmvPlan<Matrix>& plan;
  ksparse::GaussSeidel<Matrix> smoother;
};

TEST_CASE("Flexible GMRES takes a preconditioner that changes, and otherwise the steps of GMRES") {
  const Sparse a = laplacian(16, 2);
  const ksparse::SpmvPlan plan(Space(), upload(a));
  const auto x = vector_of(Vector(a.size()));
  const SolveReport report =
      ksparse::fgmres(Space(), plan, InnerSolve{plan, {Space(), upload(a)}}, vector_of(rhs_for(a)), x);
  CHECK(report.converged());
  CHECK(report.iterations < 12);
  CHECK(true_residuals(a, rhs_for(a), download(x)).plain == Approx(report.residuals.back()).epsilon(1e-3));
  CHECK(solve(Method::fgmres, a, rhs_for(a)).residuals == solve(Method::gmres, a, rhs_for(a)).residuals);
}

TEST_CASE("GMRES allocates the vectors that it uses, whatever its restart") {
  const Sparse a = tridiagonal(100);
  const ksparse::SpmvPlan plan(Space(), upload(a));
  const auto b = vector_of(Vector(100, 1));
  const auto x = vector_of(Vector(100));
  SolveOptions options;
  options.restart = 10000;
  events() = {};
  CHECK(ksparse::gmres(Space(), plan, ksparse::NoPreconditioner(), b, x, options).iterations == 50);
  CHECK(events().bytes["KokkosSparse::solve::basis"] == (is_recording() ? sizeof(double) * 64 * 100 : 0));
}

TEST_CASE("on_iteration may apply the smoother that CG is using") {
  for (const Sparse& a : {laplacian(40, 2), to_sparse(ksparse::generate_host_matrix("mesh", 500))}) {
    const ksparse::SpmvPlan plan(Space(), upload(a));
    const ksparse::GaussSeidel smoother(Space(), upload(a));
    const auto other_b = upload_columns<Vectors<double>>(std::vector(3, Vector(a.size(), 7)));
    const auto other_x = upload_columns<Vectors<double>>(std::vector(3, Vector(a.size())));
    for (const bool fused : {true, false}) {
      events() = {};
      SolveOptions options;
      if (!fused) options.sum = [](double*, int) {};
      const auto answer = [&] {
        const auto x = vector_of(Vector(a.size()));
        CHECK(ksparse::cg(Space(), plan, smoother, vector_of(rhs_for(a)), x, options).converged());
        return download(x);
      };
      const Vector undisturbed = answer();
      options.on_iteration = [&](int, double) {
        smoother.apply(Space(), other_b, other_x,
                       {ksparse::Direction::symmetric, 2, ksparse::Guess::given, {}});
      };
      CHECK(answer() == undisturbed);
      const auto is_fused = [](const std::string& label) {
        return label.find("fused_cg") != std::string::npos;
      };
      CHECK(std::any_of(events().kernels.begin(), events().kernels.end(), is_fused) ==
            (fused && is_recording()));
    }
  }
}

}  // namespace
}  // namespace testing::solves
