// The default smoother keeps a matrix on few diagonals in DIA, and sweeps blocks of its rows in place.

#include "support/blocks.hpp"

namespace testing {
namespace {

bool is_dia(const ksparse::GaussSeidel<Matrix>& smoother) {
  return smoother.choice().kind == StorageKind::dia;
}

TEST_CASE("Sweeps on DIA match the reference on random diagonals and options") {
  for (int seed = 0; seed < seeds(40); ++seed) check_random_dia<Matrix>(seed);
  for (int seed = 100; seed < 100 + seeds(10); ++seed)
    check_random_dia<MatrixOf<Complex, int, std::size_t>>(seed);
}

TEST_CASE("Blocks of one colour are not coupled, and each is in natural order") {
  if (is_portable) return;
  for (const Sparse& a : {laplacian(40000, 1), laplacian(201, 2), laplacian(33, 3)}) check_blocks(a);
}

TEST_CASE("A matrix that nearly fits DIA takes SELL instead") {
  if (is_portable) return;
  Random random(1);
  ksparse::GaussSeidelOptions options;
  options.block_size = 1;
  const auto takes_dia = [&](int row, int column) {
    Sparse a = laplacian(100, 2);
    a.rows[row].push_back({column, 1});
    return is_dia(check_smoother<Matrix>(random, a, options));
  };
  CHECK(takes_dia(99, 100));  // where padding was
  CHECK(takes_dia(40, 40));   // a duplicate on the main diagonal
  CHECK_FALSE(takes_dia(5, 777));
  CHECK_FALSE(takes_dia(40, 41));
}

TEST_CASE("An Inf spreads through DIA only along stored entries, even of zero") {
  constexpr int size = 4000;
  const int cut = GENERATE(1984, 2000);  // between two slices, and within one
  for (const int reach : {1, 2}) {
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
      ksparse::GaussSeidelOptions options;
      options.storage = automatic_storage(StorageKind::dia);
      const ksparse::GaussSeidel smoother(Space(), upload(a), options);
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

TEMPLATE_TEST_CASE("Fused CG on DIA takes the steps of plain CG", "", double, Complex) {
  for (int seed = 0; seed < seeds(8); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    check_fused_steps<TestType>(random, random_diagonals(random, 0), seed % 2 == 0 ? 1 : 1.25);
  }
}

TEST_CASE("Long rows are copied whole into DIA, with the fingerprint that a plan has") {
  const int more = GENERATE(6, 16, 50);
  CAPTURE(more);
  Random random(more);
  check_fused_steps<double>(random, random_diagonals(random, 0, more), 1);
  const auto options = random_free_options(random);
  const auto smoother =
      check_smoother<MatrixOf<double>, double>(random, random_diagonals(random, 50, more), options);
  CHECK(smoother.choice().kind == automatic_storage(StorageKind::dia));
}

TEST_CASE("A sweep on DIA copies no vector") {
  if (!is_recording() || is_portable) return;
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
