// Types that the library does not precompile. Each costs a compilation of all kernels, so they are few.

#include "support/events.hpp"
#include "support/properties.hpp"

namespace testing {
namespace {

using Floats = MatrixOf<float, std::int64_t, std::int64_t>;
using ComplexFloats = MatrixOf<Kokkos::complex<float>, int, std::size_t>;

TEST_CASE("A float matrix sums double vectors in double") {
  const auto a = upload<Floats>(dense({{1, 1}}));
  const auto x = vector_of({1, 0x1p-30});
  const auto y = vector_of({0});
  ksparse::spmv(Space(), 1, a, x, 0, y);
  CHECK(download(y) == Vector{1 + 0x1p-30});
  ksparse::SpmvPlan(Space(), a).apply(Space(), 2, x, 0, y);
  CHECK(download(y) == Vector{2 + 0x1p-29});
  CHECK(events().regions.count("KokkosSparse::spmv[noETI]") == (is_recording() ? 2 : 0));
}

TEST_CASE("Other types match the reference on random shapes") {
  for (int seed = 0; seed < seeds(12); ++seed) {
    check_random_product<Floats>(seed);
    check_random_product<Floats, double>(seed);
    check_random_product<ComplexFloats>(seed);
    check_random_smoother<Floats>(seed);
    check_random_smoother<Floats, double>(seed + 20);
    check_random_smoother<ComplexFloats>(seed + 40);
  }
  for (int seed = 0; seed < seeds(4); ++seed) {
    check_random_dia<Floats>(seed);
    check_random_dia<Floats, double>(seed + 20);
    check_random_dia<ComplexFloats>(seed + 40);
  }
  check_random_csr<Floats, double>(0);
  check_random_csr<ComplexFloats>(1);
  CHECK((events().regions.count("KokkosSparse::gauss_seidel::apply[noETI]") > 0) == is_recording());
  CHECK(events().regions.count("KokkosSparse::gauss_seidel::apply[ETI]") == 0);
}

TEST_CASE("A symmetric grid in float multiplies float and double vectors") {
  Random random(1);
  const Sparse a = laplacian(37, 2);
  const ksparse::SpmvPlan plan(Space(), upload<Floats>(a));
  check_products<float>(random, plan, a, {ksparse::Mode::normal, ksparse::Mode::transpose});
  check_products<double>(random, plan, a, {ksparse::Mode::normal, ksparse::Mode::transpose});
}

TEST_CASE("CG blocks in float") {
  const Sparse a = laplacian(10, 2);
  const auto x = vector_of<float>(Vector(100));
  ksparse::SolveOptions options;
  options.tolerance = 1e-5;
  CHECK(ksparse::cg(Space(), ksparse::SpmvPlan(Space(), upload<Floats>(a)),
                    ksparse::GaussSeidel(Space(), upload<Floats>(a)), vector_of<float>(Vector(100, 1)), x,
                    options)
            .converged());
  CHECK(relative_residual(a, Vector(100, 1), download(x)) < 2e-5);
}

TEST_CASE("CG in float meets penalty rows, and an answer beyond its range") {
  const auto solve = [](const Sparse& a, const Vector& b, Vector& x) {
    const auto found = vector_of<float>(Vector(b.size()));
    ksparse::SolveOptions options;
    options.tolerance = 1e-5;
    const auto report = ksparse::cg(Space(), ksparse::SpmvPlan(Space(), upload<Floats>(a)),
                                    ksparse::NoPreconditioner(), vector_of<float>(b), found, options);
    x = download(found);
    return report.cause;
  };
  Vector x;
  solve(dense({{1e30, -1, 0, 0}, {-1, 2, -1, 0}, {0, -1, 2, -1}, {0, 0, -1, 1e30}}), {0, 0, 0, 3e30}, x);
  CHECK(error(x, {0, 1, 2, 3}) < 1e-4);
  CHECK(solve(dense({{1e-30}}), {1e30}, x) == ksparse::FailureCause::out_of_range);
  CHECK(x == Vector{0});
}

}  // namespace
}  // namespace testing
