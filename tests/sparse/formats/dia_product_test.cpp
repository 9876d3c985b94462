// A plan keeps one triangle of a symmetric matrix on few diagonals.

#include "support/properties.hpp"

namespace testing {
namespace {

using ksparse::Mode;

bool is_mirrored(const Sparse& a) { return ksparse::SpmvPlan(Space(), upload(a)).storage().mirrored > 0; }

/// The pattern of `a`, with new values that are symmetric.
Sparse symmetrised(Random& random, const Sparse& a, bool complex) {
  Sparse result = revalued(random, a, complex);
  for (int row = 0; row < a.size(); ++row) {
    for (Entry& entry : result.rows[row]) {
      if (entry.column < row) entry.value = result.at(entry.column, row);
    }
  }
  return result;
}

/// Near and far diagonals with holes, on any number of rows, sorted or not.
Sparse random_symmetric_diagonals(Random& random, bool complex) {
  const int size = draw(random, 1024, 1500);
  Sparse a{size, std::vector<std::vector<Entry>>(size)};
  for (int offset = 0; offset < size / 5; offset += draw(random, 1, offset < 4 ? 2 : 70)) {
    for (int row = 0; row + offset < size; ++row) {
      if (draw(random, 0, 15) == 0) continue;
      a.rows[row].push_back({row + offset, 1});
      if (offset > 0) a.rows[row + offset].push_back({row, 1});
    }
  }
  if (draw(random, 0, 1) == 0) {
    for (auto& row : a.rows) std::shuffle(row.begin(), row.end(), random);
  }
  return symmetrised(random, a, complex);
}

TEMPLATE_TEST_CASE("Symmetric diagonals are mirrored until their values stop being symmetric", "", double,
                   Complex) {
  using M = MatrixOf<TestType>;
  constexpr bool complex = is_complex<TestType>;
  const auto modes = {Mode::normal, Mode::transpose, Mode::conjugate, Mode::conjugate_transpose};
  for (int seed = 0; seed < seeds(4); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    Sparse a = random_symmetric_diagonals(random, complex);
    ksparse::SpmvPlan plan(Space(), upload<M>(a));
    check_products<TestType>(random, plan, a, modes);
    plan.update_values(Space(), upload<M>(a = symmetrised(random, a, complex)));
    CHECK((plan.storage().mirrored > 0) == !is_portable);
    check_products<TestType>(random, plan, a, modes);
    for (Entry& entry : a.rows[700]) entry.value *= complex ? Number(0, 1) : -1;
    plan.update_values(Space(), upload<M>(a));
    CHECK(plan.storage().mirrored == 0);
    check_products<TestType>(random, plan, a, modes);
  }
}

TEST_CASE("Nearly symmetric diagonals are kept whole") {
  Random random(1);
  const Sparse grid = laplacian(100, 2);
  CHECK(is_mirrored(grid) == !is_portable);
  const auto check = [&](const std::vector<std::pair<int, Entry>>& added) {
    Sparse a = grid;
    for (const auto& [row, entry] : added) a.rows[row].push_back(entry);
    CHECK_FALSE(is_mirrored(a));
    check_products<double>(random, ksparse::SpmvPlan(Space(), upload(a)), a, {Mode::normal});
  };
  check({{99, {100, 3}}});                   // with no mirror image
  check({{5, {777, 3}}, {777, {5, 3}}});     // off the diagonals
  check({{40, {41, 3}}, {41, {40, 3}}});     // duplicates
  check({{40, {40, 3}}});                    // one on the main diagonal
  check({{99, {100, 3}}, {100, {99, -3}}});  // skew
}

TEST_CASE("An Inf in x or in mirrored diagonals reaches only the rows that store it") {
  constexpr double inf = std::numeric_limits<double>::infinity();
  Sparse a = laplacian(40, 2);
  for (const int row : {200, 201}) {
    for (Entry& entry : a.rows[row]) entry.value = entry.column == 401 - row ? inf : entry.value;
  }
  Vector x(a.cols, 1);
  x[799] = inf;  // the end of a line of the grid, so row 800 has padding there
  const auto y = vector_of(x);
  ksparse::SpmvPlan(Space(), upload(a)).apply(Space(), 1, vector_of(x), 0, y);
  std::vector<int> reached;
  const Vector found = download(y);
  for (int row = 0; row < a.size(); ++row) {
    if (!std::isfinite(found[row].real())) reached.push_back(row);
  }
  CHECK(reached == std::vector{200, 201, 759, 798, 799, 839});
}

TEMPLATE_TEST_CASE("Vectors that share the loads of diagonals do not share an Inf", "", Kokkos::LayoutLeft,
                   Kokkos::LayoutRight) {
  using Block = Kokkos::View<double**, TestType, Device>;
  Random random(2);
  const Sparse a = GENERATE(true, false) ? random_symmetric_diagonals(random, false) : laplacian(70, 2);
  const int width = GENERATE(2, 4, 7);
  const double beta = GENERATE(0.0, -1.5);
  CAPTURE(a.size(), width, beta);
  auto x = random_columns(random, a.cols, width, false);
  const auto given = random_columns(random, a.size(), width, false);
  constexpr int spoilt = 699;
  x[1][spoilt] = std::numeric_limits<double>::infinity();
  const auto y = upload_columns<Block>(given);
  const ksparse::SpmvPlan plan(Space(), upload(a));
  CHECK((plan.storage().mirrored > 0) == !is_portable);
  plan.apply(Space(), 2, upload_columns<Block>(x), beta, y);
  x[1][spoilt] = 0;
  for (int j = 0; j < width; ++j) {
    Vector found = download(y, j);
    Vector expected = multiply(a, x[j]);
    for (int row = 0; row < a.size(); ++row) {
      const bool is_reached = j == 1 && a.at(row, spoilt) != Number();
      REQUIRE(std::isinf(found[row].real()) == is_reached);
      expected[row] = 2.0 * expected[row] + beta * given[j][row];
      if (is_reached) found[row] = expected[row];
    }
    CHECK(error(found, expected) < tolerance<double>);
  }
}

}  // namespace
}  // namespace testing
