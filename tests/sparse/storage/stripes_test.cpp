// The default smoother keeps a matrix on few diagonals in stripes, and sweeps runs of its rows in place.

#include "support/runs.hpp"

namespace testing {
namespace {

bool is_striped(const ksparse::GaussSeidel<Matrix>& smoother) {
  return smoother.kind() == ksparse::SmootherKind::cluster;
}

TEST_CASE("Sweeps on stripes match the reference on random diagonals and options") {
  for (int seed = 0; seed < 40; ++seed) check_random_stripes<Matrix>(seed);
  for (int seed = 100; seed < 110; ++seed) check_random_stripes<MatrixOf<Complex, int, std::size_t>>(seed);
}

TEST_CASE("Runs of one colour are not coupled, and each is in natural order") {
  for (const Sparse& a : {laplacian(40000, 1), laplacian(201, 2), laplacian(33, 3)}) check_runs(a);
}

TEST_CASE("A matrix that nearly fits stripes is sliced instead") {
  Random random(1);
  ksparse::GaussSeidelOptions options;
  options.block_size = 1;
  const auto takes_stripes = [&](int row, int column) {
    Sparse a = laplacian(100, 2);
    a.rows[row].push_back({column, 1});
    return is_striped(check_smoother<Matrix>(random, a, options));
  };
  CHECK(takes_stripes(99, 100));  // where padding was
  CHECK(takes_stripes(40, 40));   // a duplicate on the main diagonal
  CHECK_FALSE(takes_stripes(5, 777));
  CHECK_FALSE(takes_stripes(40, 41));
}

TEST_CASE("An Inf spreads through stripes only along stored entries, even of zero") {
  constexpr int size = 4000;
  const int cut = GENERATE(1984, 2000);  // between two slices, and within one
  for (const int reach : {1, ksparse::detail::is_gpu<Space> ? 2 : 1}) {
    for (const double link : {nan, 0.0, -0.0}) {  // between two halves; NaN for none
      Sparse a{size, std::vector<std::vector<Entry>>(size)};
      for (int row = 0; row < size; ++row) {
        for (int column = std::max(0, row - reach); column <= std::min(size - 1, row + reach); ++column) {
          if ((row < cut) == (column < cut)) {
            a.rows[row].push_back({column, row == column ? 8 : -1});
          } else if (link == 0) {
            a.rows[row].push_back({column, link});
          }
        }
      }
      const ksparse::GaussSeidel smoother(Space(), upload(a));
      REQUIRE(is_striped(smoother));
      for (const int source : {cut - 1, cut}) {
        CAPTURE(reach, link, cut, source);
        Vector b(size, 1);
        b[source] = std::numeric_limits<double>::infinity();
        const auto x = vector_of(Vector(size, nan));
        smoother.apply(Space(), vector_of(b), x);
        const Vector found = download(x);
        CHECK_FALSE(std::isfinite(found[source].real()));
        CHECK(std::isfinite(found[2 * cut - 1 - source].real()) == (link != 0));
      }
    }
  }
}

TEMPLATE_TEST_CASE("Fused CG on stripes takes the steps of plain CG", "", double, Complex) {
  for (int seed = 0; seed < 8; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    check_fused_steps<TestType>(random, random_diagonals(random, 0), seed % 2 == 0 ? 1 : 1.25);
  }
}

TEST_CASE("Long rows are copied whole into stripes, with the fingerprint that a plan has") {
  const int more = GENERATE(6, 16, 50);
  CAPTURE(more);
  Random random(more);
  check_fused_steps<double>(random, random_diagonals(random, 0, more), 1);
  const auto options = random_free_options(random);
  const auto smoother =
      check_smoother<MatrixOf<double>, double>(random, random_diagonals(random, 50, more), options);
  CHECK(smoother.kind() == ksparse::SmootherKind::cluster);
}

TEST_CASE("A sweep on stripes copies no vector") {
  if (!is_recording()) return;
  const ksparse::GaussSeidel smoother(Space(), upload(laplacian(40, 2)));
  const auto b = vector_of(Vector(1600, 1));
  const auto x = vector_of(Vector(1600));
  const auto residual = vector_of(Vector(1600));
  events() = {};
  smoother.apply(Space(), b, x);
  smoother.apply_with_residual(Space(), b, x, residual,
                               {ksparse::Direction::forward, 2, ksparse::Guess::given, {}});
  CHECK(events().kernels.count("KokkosSparse::gauss_seidel::PSGS[cluster,forward,zero_guess]") > 0);
  CHECK(events().kernels.count("KokkosSparse::gauss_seidel::permute[in]") == 0);
  CHECK(events().kernels.count("KokkosSparse::gauss_seidel::permute[out]") == 0);
}

}  // namespace
}  // namespace testing
