// Shapes that have slowed other libraries down, each against a regular one. A ratio near 1 is the goal.

#include "contest.hpp"

namespace bench {
namespace {

/// A band of `reach` entries to each side, with `full_rows` rows and `full_columns` columns filled. It is
/// definite.
Problem band(int rows, int reach, int full_rows = 0, int full_columns = 0) {
  ksparse::HostMatrix a{rows, rows, false, {0}, {}, {}, {}};
  for (int row = 0; row < rows; ++row) {
    const int first = row < full_rows ? 0 : std::max(row - reach, 0);
    const int last = row < full_rows ? rows - 1 : std::min(row + reach, rows - 1);
    for (int column = 0; column < std::min(full_columns, first); ++column) a.columns.push_back(column);
    for (int column = first; column <= last; ++column) a.columns.push_back(column);
    for (auto k = a.values.size(); k < a.columns.size(); ++k)
      a.values.push_back(a.columns[k] == row ? 2.0 * rows : -1);
    a.row_offsets.push_back(static_cast<std::int64_t>(a.columns.size()));
  }
  return Problem(std::move(a));
}

const Crs<double>& real_matrix(const Problem& problem) { return std::get<Crs<double>>(problem.a); }

Task product(const Problem& problem) {
  const auto plan = std::make_shared<ksparse::SpmvPlan<Crs<double>>>(Space(), real_matrix(problem));
  const Apply apply = [plan](const Vector& x, const Vector& y) { plan->apply(Space(), 1, x, 0, y); };
  problem.check_product("ksparse", apply);
  return [apply, b = problem.b, x = problem.x] { apply(b, x); };
}

Task sweep(const Problem& problem) {
  const auto smoother = std::make_shared<ksparse::GaussSeidel<Crs<double>>>(Space(), real_matrix(problem));
  const Apply apply = [smoother](const Vector& b, const Vector& x) { smoother->apply(Space(), b, x); };
  problem.check_smoother("ksparse", apply);
  return [apply, b = problem.b, x = problem.x] { apply(b, x); };
}

Task set_up(const Problem& problem, int times) {
  return [a = real_matrix(problem), times] {
    for (int k = 0; k < times; ++k) const ksparse::GaussSeidel smoother(Space(), a);
  };
}

}  // namespace

void race_shapes(int rounds, const Report& report) {
  const auto compare = [&](const char* shape, const Task& odd, const char* rival, const Task& regular) {
    race(shape, "shapes", odd, {{rival, regular}}, rounds, {}, report);
  };
  compare("full first row", product(band(1000000, 0, 1)), "SpMV on as many entries in a band",
          product(band(666667, 1)));
  compare("full row and column", sweep(band(100000, 1, 1, 1)), "a sweep on the band alone",
          sweep(band(100000, 1)));
  compare("band of 1,000", set_up(band(20000, 500), 1), "4 set-ups of a quarter of the width",
          set_up(band(20000, 125), 4));

  const Problem tall = band(1000000, 3);
  const ksparse::SpmvPlan plan(Space(), real_matrix(tall));
  const Kokkos::View<double**, Kokkos::LayoutRight, Device> x(tall.b.data(), tall.b.size(), 1);
  const Kokkos::View<double**, Kokkos::LayoutRight, Device> y(tall.x.data(), tall.x.size(), 1);
  compare("n x 1 vectors", [&] { plan.apply(Space(), 1, x, 0, y); }, "SpMV on rank 1", product(tall));
}

}  // namespace bench
