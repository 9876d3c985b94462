// The kinds of problem that a multigrid must solve with its default options. The bounds leave room for the
// back ends' different aggregates.

#include <numeric>

#include "harness.hpp"

namespace testing::multigrid {
namespace {

/// Of those rows, translations first.
std::vector<Vector> rigid_body_modes(const Grid& grid, const std::vector<int>& rows) {
  const int size = grid.dimensions;
  std::vector<Vector> modes(size * (size + 1) / 2, Vector(rows.size()));
  for (std::size_t k = 0; k < rows.size(); ++k) {
    const int own = rows[k] % size;
    const Point point = grid.point(rows[k] / size);
    modes[own][k] = 1;
    for (int axis = 0; size + axis < static_cast<int>(modes.size()); ++axis) {
      const int next = (axis + 1) % size;
      modes[size + axis][k] = own == axis ? -point[next] : own == next ? point[axis] : 0;
    }
  }
  return modes;
}

std::vector<int> first_rows(int count) {
  std::vector<int> rows(count);
  std::iota(rows.begin(), rows.end(), 0);
  return rows;
}

TEST_CASE("Multigrid's iterations stay level as the mesh is refined") {
  const auto level = [](const auto& solve, int coarse, int fine) {
    const int few = solve(coarse);
    const int many = solve(fine);
    CAPTURE(coarse, few, many);
    CHECK(many <= 1.3 * few + 1);
    CHECK(many <= 22);
  };
  level([](int cells) { return iterations(clamped(diffusion({2, cells}), {2, cells})); }, 40, 160);
  level([](int side) { return iterations(laplacian(side, 3)); }, 15, 30);
  level(
      [](int cells) {
        return iterations(clamped(elasticity({2, cells}), {2, cells}), with_coordinates({2, cells}));
      },
      30, 60);
}

TEST_CASE("Multigrid solves coefficient jumps, in single precision as in double") {
  const Grid grid{2, 70};
  const auto islands = [](Point p) { return int(7 * p[0]) % 2 == 1 && int(7 * p[1]) % 2 == 1; };
  MultigridOptions in_double;
  in_double.precision = ksparse::Precision::matrix;
  for (const double contrast : {1e-6, 1e4, 1e8}) {
    CAPTURE(contrast);
    const Sparse a = clamped(diffusion(grid, [&](Point p) { return islands(p) ? contrast : 1; }), grid);
    const int count = iterations(a);
    CHECK(count <= 22);
    CHECK(count <= iterations(a, in_double) + 2);
  }
}

TEST_CASE("Multigrid solves rotated anisotropy") {
  const Grid grid{2, 64};
  for (const double angle : {0.0, M_PI / 8, M_PI / 4}) {
    CAPTURE(angle);
    CHECK(iterations(clamped(diffusion(grid, {}, 1e-3, angle), grid)) <= 50);
  }
}

TEST_CASE("Multigrid solves quadratic and cubic elements") {
  for (const Grid grid : {Grid{2, 30, 2}, Grid{2, 20, 3}, Grid{3, 7, 2}}) {
    CAPTURE(grid.dimensions, grid.order);
    CHECK(iterations(clamped(diffusion(grid), grid)) <= 25);
  }
  const Grid grid{2, 21, 3};
  CHECK(iterations(selected(clamped(diffusion(grid), grid), nodes_by_entity(grid))) <= 25);
}

TEST_CASE("Multigrid solves singular systems with several components, and rows with only a diagonal") {
  CHECK(iterations(diffusion({2, 60})) <= 18);
  // The small components shrink to one node each, whose diagonal is then only rounding.
  Sparse a = side_by_side(diffusion({2, 40}), laplacian(20, 2));
  for (int copy = 1; copy <= 60; ++copy)
    a = side_by_side(side_by_side(a, scaled(diffusion({2, 1 + copy % 3}), 0.1 * copy)),
                     dense({{0.3 * copy}}));
  CHECK(iterations(a) <= 18);
  CHECK(iterations(elasticity({2, 30}), with_coordinates({2, 30})) <= 22);
}

TEST_CASE("Multigrid solves a Neumann problem whose values have lost digits") {
  const Sparse exact = diffusion({2, 50}, [](Point p) { return 1 + p[0] + p[1] * p[1]; });
  for (const double sign : {-1, 1}) {
    const Sparse a =
        changed(exact, [&](int i, int j, Number value) { return value * (i == j ? 1 + sign * 1e-9 : 1); });
    ksparse::SolveOptions options;
    options.null_space.constant = true;
    const auto report =
        ksparse::cg(Space(), ksparse::SpmvPlan(Space(), upload(a)), ksparse::Multigrid(Space(), upload(a)),
                    vector_of(multiply(exact, some_vector(a.size()))), vector_of(Vector(a.size())), options);
    CHECK(report.converged());
    CHECK(report.iterations <= 18);
  }
}

TEST_CASE("Multigrid solves elasticity, and rigid-body modes help it") {
  const Grid grid{3, 9};
  const Sparse a = clamped(elasticity(grid), grid);
  const int with_modes = iterations(a, with_coordinates(grid));
  CHECK(with_modes <= 18);
  CHECK(with_modes < iterations(a));
  CHECK(iterations(a, with_coordinates(grid, 1e9)) <= with_modes + 1);

  auto modes = rigid_body_modes(grid, first_rows(a.size()));
  MultigridOptions given;
  given.near_null_space = upload_columns<Kokkos::View<double**, Kokkos::LayoutRight, Device>>(modes);
  CHECK(iterations(a, given) <= with_modes + 1);
  modes.push_back(modes[0]);  // a vector that adds nothing
  given.near_null_space = upload_columns<Vectors<float>>(modes);
  CHECK(iterations(a, given) <= with_modes + 2);
}

TEST_CASE("Multigrid solves elasticity without whole nodes, from its near null space") {
  for (const Grid grid : {Grid{2, 40}, Grid{3, 9}}) {
    CAPTURE(grid.dimensions);
    const int size = grid.dimensions;
    const Sparse a = elasticity(grid);
    const auto solve = [&](const std::vector<int>& rows) {
      MultigridOptions options;
      options.block_size = 1;
      options.near_null_space = upload_columns<Vectors<double>>(rigid_body_modes(grid, rows));
      return iterations(selected(a, rows), options);
    };
    std::vector<int> free;  // with rollers on a face across each axis
    for (int row = 0; row < a.size(); ++row) {
      if (grid.point(row / size)[row % size] > 0) free.push_back(row);
    }
    CHECK(solve(free) <= 28);
    std::stable_sort(free.begin(), free.end(), [&](int i, int j) { return i % size < j % size; });
    CHECK(solve(free) <= 28);
  }
}

TEST_CASE("Multigrid solves two fields with a strong exchange in a part of the domain") {
  const Grid grid{2, 40};
  const Sparse field = clamped(diffusion(grid), grid);
  Sparse a{2 * field.size(), {}};
  for (int row = 0; row < a.cols; ++row) {
    const double exchange = grid.point(row / 2)[1] > 0.7 ? 1e4 : 0;
    a.rows.push_back({{row, exchange}, {row ^ 1, -exchange}});
    for (const Entry& entry : field.rows[row / 2]) {
      a.rows[row].push_back({2 * entry.column + row % 2, entry.value});
      a.rows[row].push_back({2 * entry.column + 1 - row % 2, 0});
    }
  }
  CHECK(iterations(a) <= 25);
}

TEST_CASE("Multigrid coarsens further where the strongest couplings only join pairs") {
  // Two layers that are bound tightly. With two modes, an aggregate of a pair would have as many unknowns as
  // before.
  const Sparse layer = laplacian(20, 2);
  Sparse a = side_by_side(layer, layer);
  std::vector<Vector> modes(2, Vector(a.size(), 1));
  for (int row = 0; row < a.size(); ++row) {
    a.rows[row].push_back({row, 100});
    a.rows[row].push_back({(row + layer.size()) % a.size(), -100});
    modes[1][row] = row;
  }
  MultigridOptions options;
  options.near_null_space = upload_columns<Vectors<double>>(modes);
  CHECK(iterations(a, options) <= 80);
  options.strength_threshold = 0.5;
  CHECK(!ksparse::Multigrid(Space(), upload(a), options).summary().warning.empty());
}

TEST_CASE("Multigrid solves identity and penalty rows as well as eliminated ones") {
  const Grid grid{2, 40};
  const Sparse scalar = diffusion(grid);
  const int eliminated = iterations(clamped(scalar, grid));
  CHECK(iterations(clamped(scalar, grid, Constraint::identity_rows), {}, Krylov::gmres) <= eliminated + 3);
  CHECK(iterations(clamped(scaled(scalar, -1e6), grid), {}, Krylov::gmres) <= eliminated + 3);
  CHECK(iterations(clamped(scalar, grid, Constraint::penalty)) <= eliminated + 5);
  // A roller fixes one unknown of a node, and leaves the body free to slide.
  for (const Constraint how : {Constraint::identity_rows_and_columns, Constraint::penalty})
    CHECK(iterations(clamped(elasticity(grid), grid, how, 0), with_coordinates(grid)) <= 25);
}

TEST_CASE("Multigrid solves convection-diffusion under GMRES") {
  for (const double diffusivity : {1.0, 1e-2, 1e-3, 1e-6}) {
    CAPTURE(diffusivity);
    const Sparse a = convection(80, diffusivity);
    const int count = iterations(a, {}, Krylov::gmres);
    CHECK(count <= 22);
    ksparse::SolveOptions twice;
    twice.max_iterations = 2 * count;
    CHECK(!ksparse::gmres(Space(), ksparse::SpmvPlan(Space(), upload(a)),
                          ksparse::GaussSeidel(Space(), upload(a)),
                          vector_of(multiply(a, some_vector(a.size()))), vector_of(Vector(a.size())), twice)
               .converged());
  }
}

TEST_CASE("Multigrid solves singular convection-diffusion, with a coarsest level of any size") {
  for (const double peclet : {0.4, -0.4}) {
    const Sparse a = drift(100, peclet);
    for (const int coarsest_rows : {40, 120, 300}) {
      CAPTURE(peclet, coarsest_rows);
      MultigridOptions options;
      options.coarsest_rows = coarsest_rows;
      CHECK(iterations_with(a, ksparse::Multigrid(Space(), upload(a), options), Krylov::gmres) <= 14);
    }
  }
}

TEST_CASE("Multigrid solves central differences on which plain sweeps amplify errors") {
  // The cell Peclet number is 2.
  const Sparse a =
      changed(laplacian(60, 2), [](int i, int j, Number value) { return value + 2.0 * ((j > i) - (j < i)); });
  ksparse::GaussSeidelOptions in_order;
  in_order.kind = ksparse::SmootherKind::sequential;
  CHECK(norm(applied(ksparse::GaussSeidel(Space(), upload(a), in_order), some_vector(a.size()))) > 1e10);
  CHECK(iterations(a, {}, Krylov::gmres) <= 30);
  // Here it reaches 6, in a flow that circles.
  CHECK(iterations(convection(80, 1e-3, Differences::central), {}, Krylov::gmres) <= 35);
}

TEST_CASE("Multigrid solves equations that were each divided by a number of their own") {
  events() = {};
  CHECK(iterations(stretched_differences(80, 1e3), {}, Krylov::gmres) <= 25);
  CHECK(events().kernels.count("KokkosSparse::multigrid::restriction[weights]") > 0);
  CHECK(iterations(with_scaled_rows(laplacian(60, 2)), {}, Krylov::gmres) <= 25);
  CHECK(iterations(with_scaled_rows(convection(60, 1e-3)), {}, Krylov::gmres) <= 25);
  const Grid grid{2, 30};
  CHECK(iterations(with_scaled_rows(clamped(elasticity(grid), grid)), with_coordinates(grid),
                   Krylov::gmres) <= 35);
  CHECK(iterations<Complex>(with_scaled_rows(magnetic(60)), {}, Krylov::gmres) <= 25);
}

TEST_CASE("Multigrid solves unknowns that are each in a unit of their own") {
  const auto rescaled = [](const Sparse& a) {
    return changed(a, [](int i, int j, Number value) { return odd_unit(i) * odd_unit(j) * value; });
  };
  CHECK(iterations(rescaled(laplacian(60, 2))) <= 20);
  // Here the diagonal does not show the units.
  const Grid grid{2, 60};
  const Sparse a =
      clamped(diffusion(grid, [](Point p) { return std::sin(30 * p[0] * p[1]) > 0 ? 1e3 : 1; }), grid);
  Vector mode(a.size());
  for (int row = 0; row < a.size(); ++row) mode[row] = 1 / odd_unit(row);
  MultigridOptions options;
  options.near_null_space = vector_of(mode);
  CHECK(iterations(rescaled(a), options) <= iterations(a) + 4);
}

TEST_CASE("Multigrid solves complex Hermitian systems") {
  CHECK(iterations<Complex>(magnetic(70)) <= 18);
  // Phases that turn quickly need the near null vector that goes with them.
  const auto phase = [](int row) { return std::polar(1.0, 1.7 * row * row); };
  const Sparse a =
      changed(laplacian(50, 2), [&](int i, int j, Number value) { return phase(i) * value / phase(j); });
  Vector mode(a.size());
  for (int row = 0; row < a.size(); ++row) mode[row] = phase(row);
  MultigridOptions options;
  options.near_null_space = vector_of<Complex>(mode);
  CHECK(iterations<Complex>(a, options) <= 18);
}

TEST_CASE("Multigrid solves complex symmetric systems under GMRES") {
  const Grid grid{2, 60};
  const auto is_metal = [](Point p) { return std::sin(20 * p[0] * p[1]) > 0; };
  const Sparse real = diffusion(grid, [&](Point p) { return is_metal(p) ? 1 : 1e-3; });
  Sparse a = changed(diffusion(grid, [&](Point p) { return is_metal(p) ? 1e-2 : 3; }),
                     [](int, int, Number value) { return Number(0, 1) * value; });
  CHECK(iterations<Complex>(clamped(a, grid), {}, Krylov::gmres) <= 20);
  for (int row = 0; row < a.size(); ++row)
    a.rows[row].insert(a.rows[row].end(), real.rows[row].begin(), real.rows[row].end());
  CHECK(iterations<Complex>(clamped(a, grid), {}, Krylov::gmres) <= 25);
}

TEST_CASE("Multigrid takes as many iterations in any units, and of either sign") {
  const Sparse a = laplacian(40, 2);
  const int count = iterations(a);
  for (const double factor : {-1.0, 0x1p-400, 0x1p-120, 0x1p120, -0x1p400}) {
    CAPTURE(factor);
    CHECK(iterations(scaled(a, factor)) == Approx(count).margin(1));
    CHECK((ksparse::Multigrid(Space(), upload(scaled(a, factor))).summary().precision ==
           ksparse::Precision::single) == (factor == -1));
  }
}

TEST_CASE("Multigrid keeps its levels sparse on a graph with hubs") {
  const Sparse a = to_sparse(ksparse::generate_host_matrix("powerlaw", 6000));
  const ksparse::Multigrid multigrid(Space(), upload(a));
  CHECK(multigrid.summary().operator_complexity() < 3);
  CHECK(iterations_with(a, multigrid) <= 15);
}

}  // namespace
}  // namespace testing::multigrid
