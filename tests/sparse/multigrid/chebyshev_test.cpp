#include "harness.hpp"

namespace testing::multigrid {
namespace {

using ksparse::Chebyshev;
using ksparse::ChebyshevOptions;

TEST_CASE("Chebyshev damps each eigenvector by its polynomial") {
  constexpr int order = 50;
  const Sparse a = laplacian(order, 1);
  const auto polynomial = [](int degree, double t) {
    return std::cos(double(degree) * std::acos(Number(t))).real();
  };
  ChebyshevOptions options;
  options.largest_eigenvalue = 2;
  options.eigenvalue_ratio = 10;  // so the centre is 1.1, and the radius 0.9
  for (options.degree = 1; options.degree <= 5; ++options.degree) {
    const Chebyshev smoother(Space(), upload(a), options);
    for (const int wave : {1, 20, 47}) {
      const double angle = M_PI * wave / (order + 1);
      const double damping =
          polynomial(options.degree, (0.1 + std::cos(angle)) / 0.9) / polynomial(options.degree, 1.1 / 0.9);
      const auto times = [&](double factor) {
        Vector v(order);
        for (int row = 0; row < order; ++row) v[row] = factor * std::sin(angle * (row + 1));
        return v;
      };
      const Vector b = multiply(a, times(1));
      CHECK(error(applied(smoother, b), times(1 - damping)) < 1e-11);
      ksparse::SweepOptions twice;
      twice.sweeps = 2;
      CHECK(error(applied(smoother, b, twice), times(1 - damping * damping)) < 1e-11);
      twice.guess = ksparse::Guess::given;
      CHECK(error(applied(smoother, b, twice, times(3)), times(1 + 2 * damping * damping)) < 1e-11);
    }
  }
}

TEST_CASE("Chebyshev bounds the largest eigenvalue closely") {
  const auto bound = [](const Sparse& a) { return Chebyshev(Space(), upload(a)).largest_eigenvalue(); };
  // Bilinear elements have eigenvalues up to 3/2, where Gershgorin's theorem says 2.
  for (const double factor : {1.0, -1e-100}) {
    const double found = bound(scaled(diffusion({2, 30}), factor));
    CHECK(found >= 1.5);
    CHECK(found <= 1.66);
  }
  CHECK(bound(laplacian(30, 2)) == Approx(2));
  CHECK(bound(dense({{2, 0}, {0, 5}})) == 1);
}

TEST_CASE("Chebyshev is a symmetric preconditioner that saves iterations") {
  const Sparse a = magnetic(30);
  ChebyshevOptions options;
  options.degree = 4;
  const Chebyshev smoother(Space(), upload<MatrixOf<Complex>>(a), options);
  CHECK(asymmetry<Complex>(smoother, a.size()) < 1e-13);
  CHECK(3 * iterations_with<Complex>(a, smoother) < iterations_with<Complex>(a, ksparse::NoPreconditioner()));
}

TEST_CASE("Chebyshev takes new values, and is as it was after a refusal") {
  const Grid grid{2, 12};
  const Sparse a = diffusion(grid, {}, 0.1);
  const Vector b = some_vector(a.size());
  Chebyshev smoother(Space(), upload(diffusion(grid)));
  smoother.update_values(Space(), upload(a));
  const Vector expected = applied(Chebyshev(Space(), upload(a)), b);
  CHECK(applied(smoother, b) == expected);
  CHECK_REFUSED(smoother.update_values(Space(), upload(scaled(a, 0))), "the first is row 0");
  CHECK_REFUSED(smoother.update_values(Space(), upload(laplacian(13, 2))), "the pattern of the set-up");
  CHECK(applied(smoother, b) == expected);
  CHECK_REFUSED(Chebyshev(Space(), upload(a), ChebyshevOptions{0}), "options.degree");
  CHECK_REFUSED(Chebyshev(Space(), upload(a), ChebyshevOptions{2, 1}), "options.eigenvalue_ratio");
  CHECK(applied(Chebyshev(Space(), upload(Sparse())), {}).empty());
}

}  // namespace
}  // namespace testing::multigrid
