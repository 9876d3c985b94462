// The contract of ksparse::Multigrid.

#include <iostream>
#include <sstream>

#include "harness.hpp"

namespace testing::multigrid {
namespace {

using ksparse::Multigrid;

const std::vector smoothers{MultigridSmoother::automatic, MultigridSmoother::gauss_seidel,
                            MultigridSmoother::symmetric_gauss_seidel, MultigridSmoother::chebyshev};

MultigridOptions with_levels(MultigridSmoother smoother = MultigridSmoother::automatic,
                             MultigridOptions options = {}) {
  options.smoother = smoother;
  options.coarsest_rows = 20;
  return options;
}

Sparse cloud(int rows) { return to_sparse(ksparse::generate_host_matrix("mesh", rows)); }

TEST_CASE("A cycle is symmetric and positive, with every smoother and precision") {
  const Grid grid{2, 24};
  const std::pair<Sparse, MultigridOptions> cases[] = {
      {laplacian(40, 2), {}},
      {cloud(5000), {}},
      {diffusion(grid), {}},
      {clamped(elasticity(grid), grid), with_coordinates(grid)}};
  for (const MultigridSmoother smoother : smoothers) {
    for (const auto& [a, given] : cases) {
      MultigridOptions options = with_levels(smoother, given);
      for (const auto precision : {ksparse::Precision::matrix, ksparse::Precision::single}) {
        options.precision = precision;
        options.chebyshev_degree = precision == ksparse::Precision::single ? 2 : 3;
        const Multigrid multigrid(Space(), upload(a), options);
        INFO(multigrid);
        CHECK(multigrid.summary().levels.size() >= 3);
        CHECK(multigrid.summary().precision == precision);
        CHECK(asymmetry(multigrid, a.size()) < (precision == ksparse::Precision::single ? 1e-8 : 1e-12));
      }
    }
    CHECK(asymmetry<Complex>(
              Multigrid(Space(), upload<MatrixOf<Complex>>(magnetic(30)), with_levels(smoother)), 900) <
          1e-8);
  }
}

TEST_CASE("A cycle from a guess adds the cycle on its residual") {
  for (const Sparse& a : {laplacian(40, 2), cloud(1500)}) {
    const Vector b = some_vector(a.size());
    for (const MultigridSmoother smoother : smoothers) {
      MultigridOptions options = with_levels(smoother);
      options.precision = ksparse::Precision::matrix;
      const Multigrid multigrid(Space(), upload(a), options);
      const Vector first = applied(multigrid, b);
      Vector second = multiply(a, first);
      for (int row = 0; row < a.size(); ++row) second[row] = b[row] - second[row];
      second = applied(multigrid, second);
      for (int row = 0; row < a.size(); ++row) second[row] += first[row];
      ksparse::SweepOptions how;
      how.sweeps = 2;
      CHECK(error(applied(multigrid, b, how), second) < 1e-10);
      how.sweeps = 1;
      how.guess = ksparse::Guess::given;
      CHECK(error(applied(multigrid, b, how, first), second) < 1e-10);
    }
  }
}

TEST_CASE("A cycle takes several vectors in any layout and scalar type") {
  const Sparse a = laplacian(30, 2);
  const Multigrid multigrid(Space(), upload(a));
  Random random(2);
  const auto columns = random_columns(random, a.size(), 3, false);
  const auto check = [&](const auto& b, double bound) {
    const auto x = upload_columns<std::decay_t<decltype(b)>>(random_columns(random, a.size(), 3, false));
    multigrid.apply(Space(), b, x);
    for (int j = 0; j < 3; ++j) CHECK(error(download(x, j), applied(multigrid, columns[j])) <= bound);
  };
  check(upload_columns<Vectors<double>>(columns), 0);
  check(upload_columns<Kokkos::View<double**, Kokkos::LayoutRight, Device>>(columns), 0);
  check(upload_columns<Vectors<float>>(columns), 1e-6);

  Vector b(a.size());
  Vector expected = applied(multigrid, columns[0]);
  const Vector imaginary = applied(multigrid, columns[1]);
  for (int row = 0; row < a.size(); ++row) {
    b[row] = {columns[0][row].real(), columns[1][row].real()};
    expected[row].imag(imaginary[row].real());
  }
  CHECK(applied<Complex>(multigrid, b) == expected);

  const auto x = upload_columns<Vectors<double>>({3, Vector(a.size())});
  const auto report = ksparse::cg(Space(), ksparse::SpmvPlan(Space(), upload(a)), multigrid,
                                  upload_columns<Vectors<double>>(columns), x);
  CHECK(report.iterations <= 18);
  for (int j = 0; j < 3; ++j) CHECK(relative_residual(a, columns[j], download(x, j)) < 1.1e-8);
}

TEST_CASE("A multigrid is the same for any type of matrix, and any order of its entries") {
  const Sparse a = laplacian(30, 2);
  const Vector b = some_vector(a.size());
  const Vector expected = applied(Multigrid(Space(), upload(a)), b);
  CHECK(applied(Multigrid(Space(), upload<MatrixOf<float, std::int64_t, std::int64_t>>(a)), b) == expected);
  Sparse split = a;
  for (auto& row : split.rows) {
    for (Entry& entry : row) entry.value /= 2;
    const auto half = row;
    row.insert(row.end(), half.rbegin(), half.rend());
  }
  // Duplicates may change the smoother's order, but not the coarse levels.
  const auto options = with_levels(MultigridSmoother::chebyshev);
  CHECK(applied(Multigrid(Space(), upload(split), options), b) ==
        applied(Multigrid(Space(), upload(a), options), b));
}

TEST_CASE("A multigrid finds the unknowns at a node") {
  const auto found = [](const Sparse& a, const MultigridOptions& options = {}) {
    return Multigrid(Space(), upload(a), options).summary().levels[0].block_size;
  };
  const auto without_zeros = [](Sparse a) {
    for (auto& row : a.rows) {
      row.erase(
          std::remove_if(row.begin(), row.end(), [](const Entry& e) { return std::abs(e.value) < 1e-12; }),
          row.end());
    }
    return a;
  };
  for (const Grid grid : {Grid{2, 23}, Grid{3, 7}}) {
    CAPTURE(grid.dimensions);
    const Sparse a = elasticity(grid);
    CHECK(found(a) == grid.dimensions);
    CHECK(found(clamped(a, grid)) == grid.dimensions);
    CHECK(found(without_zeros(a)) == grid.dimensions);
    CHECK(found(diffusion(grid)) == 1);
  }
  CHECK(found(diffusion({2, 13, 3})) == 1);
  // Each edge of a cubic element has two nodes with the same neighbours.
  const Grid cubic{2, 13, 3};
  std::vector<int> rows;
  for (const int node : nodes_by_entity(cubic)) rows.insert(rows.end(), {2 * node, 2 * node + 1});
  CHECK(found(selected(diffusion(cubic), nodes_by_entity(cubic))) == 1);
  CHECK(found(selected(elasticity(cubic), rows)) == 2);
  CHECK(found(laplacian(840, 1)) == 1);
  CHECK(found(cloud(840)) == 1);
  MultigridOptions options;
  options.block_size = 4;
  CHECK(found(laplacian(20, 2), options) == 4);
}

/// Elasticity in 2D, with a skew part in the nodes' own blocks.
Sparse turning_body(const Grid& grid) {
  return changed(clamped(elasticity(grid), grid),
                 [](int i, int j, Number value) { return i / 2 == j / 2 ? value + 0.05 * (j - i) : value; });
}

TEST_CASE("A multigrid sweeps both ways where only the nodes' own blocks are not symmetric") {
  const Sparse turning = turning_body({2, 20});
  const Multigrid multigrid(Space(), upload(turning), with_levels());
  CHECK(multigrid.summary().levels[0].smoother == "symmetric-gauss-seidel");
  CHECK(iterations_with(turning, multigrid, Krylov::gmres) <= 30);
}

TEST_CASE("Coarse levels that are not Hermitian take Jacobi steps if they have blocks, or are on a GPU") {
  const std::pair<Sparse, bool> cases[] = {{turning_body({2, 20}), true},
                                           {convection(60, 1e-3), ksparse::detail::is_gpu<Space>}};
  for (const auto& [a, takes_steps] : cases) {
    const Multigrid chosen(Space(), upload(a), with_levels());
    CHECK(chosen.summary().levels.at(1).smoother == (takes_steps ? "jacobi" : "symmetric-gauss-seidel"));
    events() = {};
    const int count = iterations_with(a, chosen, Krylov::gmres);
    if (is_recording()) CHECK((events().kernels.count("KokkosSparse::multigrid::jacobi") > 0) == takes_steps);

    const Multigrid swept(Space(), upload(a), with_levels(MultigridSmoother::symmetric_gauss_seidel));
    CHECK(swept.summary().levels.at(1).smoother == "symmetric-gauss-seidel");
    CHECK(count <= iterations_with(a, swept, Krylov::gmres) + 2);
  }
}

TEST_CASE("A matrix too small to coarsen is solved directly, also if it is singular") {
  Random random(4);
  const Sparse indefinite = dense({{1, 2, 0}, {3, -1, 1}, {0, 1, 5}});
  const Sparse zero_second_pivot = dense({{1, 1, 0}, {1, 1, 1}, {0, 1, 1}});
  for (const Sparse& a :
       {dense({{-3}}), indefinite, zero_second_pivot, drift(10, 30), drift(10, -30), laplacian(9, 2),
        diffusion({2, 8}), elasticity({3, 2}),
        side_by_side(diffusion({2, 3}, [](Point p) { return p[0] < 0.5 ? 1e6 : 1; }), diffusion({2, 1}))}) {
    const Multigrid multigrid(Space(), upload(a));
    REQUIRE(multigrid.summary().levels.size() == 1);
    CHECK(multigrid.summary().levels[0].smoother == "direct");
    const Vector b = multiply(a, random_vector(random, a.size(), false));
    const Vector x = applied(multigrid, b);
    CHECK(relative_residual(a, b, x) < 1e-8);
    CHECK(norm(x) < 100);
  }
  // No diagonal pivot is left after the first, although it is not singular.
  const Sparse unlucky = dense({{1, 1, 1}, {1, 1, 2}, {1, 2, 1}});
  CHECK(iterations_with(unlucky, Multigrid(Space(), upload(unlucky)), Krylov::gmres) <= 2);

  Multigrid empty(Space(), upload(Sparse()));
  empty.update_values(Space(), upload(Sparse()));
  CHECK(applied(empty, {}).empty());
  CHECK(empty.summary().operator_complexity() == 1);
}

TEST_CASE("A multigrid says when coarsening stalls, and not when none is needed") {
  const Sparse dominant =
      changed(laplacian(30, 2), [](int i, int j, Number value) { return i == j ? 1e3 : value; });
  for (const MultigridSmoother smoother : smoothers) {
    const Multigrid easy(Space(), upload(dominant), with_levels(smoother));
    CHECK(easy.summary().levels.size() == 1);
    CHECK(easy.summary().warning.empty());
    CHECK(iterations_with(dominant, easy) <= 4);
  }
  const Sparse a = laplacian(400, 1);
  Random random(1);
  auto modes = random_columns(random, a.size(), 5, false);
  modes[0] = Vector(a.size(), 1);
  MultigridOptions options;
  options.near_null_space = upload_columns<Vectors<double>>(modes);
  const Multigrid stalled(Space(), upload(a), options);
  CHECK(stalled.summary().warning.rfind("coarsening stalled at level 0, whose 400 rows", 0) == 0);
  CHECK(iterations_with(a, stalled) > 20);
  options.near_null_space = vector_of(Vector(a.size()));
  CHECK(Multigrid(Space(), upload(a), options).summary().warning.find("is it zero?") != std::string::npos);
}

TEST_CASE("A multigrid prints its levels") {
  const Sparse a = laplacian(60, 2);
  const Multigrid multigrid(Space(), upload(a), with_levels());
  const auto summary = multigrid.summary();
  REQUIRE(summary.levels.size() >= 3);
  CHECK(std::pair(summary.levels[0].rows, summary.levels[0].entries) ==
        std::pair<std::int64_t, std::int64_t>(3600, 17760));
  CHECK(summary.levels[0].smoother == "gauss-seidel");
  CHECK(summary.levels[1].smoother == (ksparse::detail::is_gpu<Space> ? "chebyshev" : "gauss-seidel"));
  CHECK(summary.levels.back().storage == "dense");
  double entries = 0;
  std::size_t bytes = 0;
  for (const auto& level : summary.levels) {
    entries += static_cast<double>(level.entries);
    bytes += level.bytes;
  }
  CHECK(summary.operator_complexity() == Approx(entries / 17760));
  CHECK(bytes <= multigrid.bytes());
  CHECK(multigrid.bytes() < bytes * 5 / 4);
  std::ostringstream text;
  text << multigrid;
  CHECK(text.str().find("    0       3600       17760     1  gauss-seidel") != std::string::npos);
  CHECK(text.str().find("operator complexity 1.") != std::string::npos);
}

TEST_CASE("New values give the multigrid that a set-up with the same aggregates gives") {
  const Grid grid{2, 20};
  const std::pair<Sparse, MultigridOptions> cases[] = {
      {laplacian(40, 2), {}},   {cloud(2000), {}},
      {laplacian(4, 2), {}},    {convection(30, 1e-3), {}},
      {turning_body(grid), {}}, {clamped(elasticity(grid), grid), with_coordinates(grid)}};
  for (const MultigridSmoother smoother : smoothers) {
    for (const auto& [a, given] : cases) {
      const MultigridOptions options = with_levels(smoother, given);
      const Vector b = some_vector(a.size());
      Multigrid multigrid(Space(), upload(a), options);
      // The second leaves the range of single precision, and the third comes back.
      for (const double factor : {4.0, 0x1p200, -1.0}) {
        const Matrix next = upload(scaled(a, factor));
        const Multigrid fresh(Space(), next, options);
        events() = {};
        multigrid.update_values(Space(), next);
        CHECK(events().kernels.count("KokkosSparse::multigrid::aggregate[number]") == 0);
        CHECK(applied(multigrid, b) == applied(fresh, b));
        CHECK(multigrid.summary().precision == fresh.summary().precision);
      }
    }
  }
}

TEST_CASE("New values reach every level of a multigrid") {
  const Grid grid{2, 50};
  Multigrid multigrid(Space(), upload(clamped(diffusion(grid), grid)), with_levels());
  const Sparse next = clamped(diffusion(grid, [](Point p) { return std::exp(5 * p[0] * p[1]); }), grid);
  const int stale = iterations_with(next, multigrid);
  multigrid.update_values(Space(), upload(next));
  CHECK(iterations_with(next, multigrid) <= iterations(next) + 2);
  CHECK(stale > 3 * iterations(next));
}

TEST_CASE("A multigrid that refuses new values is as it was") {
  const Sparse a = laplacian(30, 2);
  const auto with_entry = [&](int row, int column, double entry) {
    return upload(changed(
        a, [&](int i, int j, Number value) { return i == row && j == column ? entry : 2.0 * value; }));
  };
  const Vector b = some_vector(a.size());
  Multigrid multigrid(Space(), upload(a));
  const Vector before = applied(multigrid, b);
  CHECK_REFUSED(multigrid.update_values(Space(), upload(laplacian(900, 1))), "the pattern of the set-up");
  CHECK_REFUSED(multigrid.update_values(Space(), with_entry(7, 7, 0)), "the first is row 7");
  CHECK_THROWS_AS(multigrid.update_values(Space(), with_entry(7, 7, nan)), ksparse::DiagonalError);
  CHECK_REFUSED(multigrid.update_values(Space(), with_entry(7, 8, nan)), "a, row 7: expected finite values");
  CHECK_REFUSED(multigrid.update_values(Space(), upload(scaled(a, 2e-309))),
                "coarse levels neither overflow");
  CHECK(error(applied(multigrid, b), before) == 0);
}

TEST_CASE("A multigrid refuses what does not fit, and names it") {
  const Matrix a = upload(laplacian(6, 2));
  const auto with = [&](const std::function<void(MultigridOptions&)>& change) {
    MultigridOptions options;
    change(options);
    return Multigrid(Space(), a, options);
  };
  const auto ones = [](int rows, int count) {
    return upload_columns<Vectors<double>>(std::vector(count, Vector(rows, 1)));
  };
  CHECK_REFUSED(Multigrid(Space(), upload(dense({{1, 0, 1}, {0, 1, 0}}))), "a square matrix, given 2 x 3");
  CHECK_REFUSED(Multigrid(Space(), upload(dense({{1, 1}, {1, 0}}))), "the first is row 1");
  CHECK_REFUSED(with([](auto& o) { o.block_size = 5; }), "options.block_size: expected a divisor of the 36");
  CHECK_REFUSED(with([](auto& o) { o.block_size = 36; }), "options.block_size: expected from 0 to 32");
  CHECK_REFUSED(with([](auto& o) { o.chebyshev_degree = 0; }), "options.chebyshev_degree");
  CHECK_REFUSED(with([](auto& o) { o.strength_threshold = nan; }), "options.strength_threshold");
  CHECK_REFUSED(with([](auto& o) { o.coarsest_rows = 5000; }), "options.coarsest_rows");
  CHECK_REFUSED(with([&](auto& o) { o.near_null_space = ones(35, 1); }), "expected 36 rows");
  CHECK_REFUSED(with([&](auto& o) { o.near_null_space = vector_of<Complex>(Vector(36)); }), "real values");
  CHECK_REFUSED(with([&](auto& o) { o.near_null_space = vector_of(Vector(36, nan)); }),
                "row 0: expected finite");
  CHECK_REFUSED(with([&](auto& o) { o.coordinates = ones(17, 2); }), "given 17 x 2");
  CHECK_REFUSED(with([&](auto& o) { o.coordinates = ones(9, 4); }), "from 1 to 3 columns");
  CHECK_REFUSED(with([&](auto& o) { o.coordinates = o.near_null_space = ones(36, 1); }), "given both");

  const Multigrid multigrid(Space(), a);
  const auto x = ones(36, 1);
  ksparse::SweepOptions forward;
  forward.direction = ksparse::Direction::forward;
  CHECK_REFUSED(multigrid.apply(Space(), ones(35, 1), x), "b: expected 36 x 1");
  CHECK_REFUSED(multigrid.apply(Space(), ones(36, 2), x), "x: expected 36 x 2");
  CHECK_REFUSED(multigrid.apply(Space(), x, x), "overlap");
  CHECK_REFUSED(multigrid.apply(Space(), ones(36, 1), x, forward), "no direction");
  CHECK_REFUSED(Multigrid<Matrix>().apply(Space(), ones(36, 1), x), "one that was set up");
  CHECK(download(x) == Vector(36, 1));
}

TEST_CASE("A cycle shows each level apart, fuses its residual, and allocates nothing") {
  if (!is_recording()) return;
  const Sparse a = cloud(3000);
  MultigridOptions options = with_levels();
  options.name = "pressure";
  const Multigrid multigrid(Space(), upload(a), options);
  const ksparse::SpmvPlan plan(Space(), upload(a));
  const auto b = vector_of(some_vector(a.size()));
  const auto x = vector_of(Vector(a.size()));
  const auto levels = multigrid.summary().levels.size();
  events() = {};
  multigrid.apply(Space(), b, x);
  CHECK(events().allocations == 0);
  CHECK(events().global_fences == 0);
  CHECK(events().regions.count("KokkosSparse::named[pressure]") == 1);
  CHECK(events().regions.count("KokkosSparse::multigrid::apply[ETI]") == 1);
  for (std::size_t level = 0; level < levels; ++level) {
    CHECK(events().regions.count("KokkosSparse::multigrid::cycle[level_" + std::to_string(level) + "]") ==
          (level + 1 < levels ? 2 : 1));
  }
  // The residual takes one triangle, and the vectors stay in sweep order between the legs.
  const std::size_t swept = ksparse::detail::is_gpu<Space> ? 1 : levels - 1;
  CHECK(events().kernels.count("KokkosSparse::gauss_seidel::residual") == swept);
  CHECK(events().kernels.count("KokkosSparse::gauss_seidel::permute[in]") == swept);

  // The solver reads the diagonal from the preconditioner, and so need not probe for it.
  ksparse::cg(Space(), plan, multigrid, b, x);
  ksparse::cg(Space(), plan, Multigrid(Space(), upload(a), with_levels(MultigridSmoother::chebyshev)), b, x);
  ksparse::cg(Space(), plan, ksparse::Chebyshev(Space(), upload(a)), b, x);
  CHECK(events().kernels.count("KokkosSparse::solve::row_sizes[estimated]") == 0);
}

TEST_CASE("Hierarchies and cycles have the same bits each time", "[.same_bits]") {
  const Grid grid{3, 10};
  const std::pair<Matrix, MultigridOptions> cases[] = {
      {ksparse::generate_matrix<Matrix>("stencil7", 65), {}},
      {ksparse::generate_matrix<Matrix>("powerlaw", 8000), {}},
      {upload(with_scaled_rows(convection(150, 1e-3))), {}},
      {upload(elasticity(grid)), with_coordinates(grid)}};
  for (const auto& [a, options] : cases) {
    const Vector b = some_vector(a.numRows());
    const Vector x = applied(Multigrid(Space(), a, options), b);
    REQUIRE(applied(Multigrid(Space(), a, options), b) == x);
    const std::string_view bytes(reinterpret_cast<const char*>(x.data()), x.size() * sizeof x[0]);
    std::cout << "digest " << std::hash<std::string_view>()(bytes) << '\n';
  }
}

}  // namespace
}  // namespace testing::multigrid
