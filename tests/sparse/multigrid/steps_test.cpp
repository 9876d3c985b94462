// The steps of a set-up against plain loops. A GPU's algorithms run here on any back end.

#include "harness.hpp"

namespace testing::multigrid {
namespace {

namespace detail = ksparse::detail;
using Blocks = detail::BlockMatrix<double>;

/// A matrix in blocks, with the memory that the steps take.
struct Bench {
  Space space;
  detail::Workspace<Device> work{space, 1};  // each array is an allocation, whose ends a sanitizer guards
  Matrix kept;
  std::optional<detail::Region> region;  // which the library's kernels need, and the upload must not have

  Blocks blocks(const Sparse& a, int size) {
    const auto arrays = detail::borrow("test", kept = upload(a));
    region.emplace("KokkosSparse::multigrid::setup[noETI]");
    return detail::to_blocks(work, detail::plain_rows(work, detail::given_matrix("test", arrays)), size);
  }

  template <class T>
  std::vector<T> on_host(const T* data, std::int64_t count) {
    return detail::to_host<Device>(space, data, count);
  }

  Sparse plain(Blocks a) {
    const auto offsets = on_host(a.offsets, a.rows + 1);
    const auto columns = on_host(a.columns, a.entries);
    const auto values = on_host(a.values, a.point_entries());
    a.offsets = offsets.data();
    Sparse rows{a.cols * a.width, std::vector<std::vector<Entry>>(a.point_rows())};
    for (int row = 0; row < rows.size(); ++row) {
      const int node = row / a.height;
      for (int k = 0; k < a.length(node) * a.width; ++k) {
        rows.rows[row].push_back({columns[a.begin(node) + k / a.width] * a.width + k % a.width,
                                  values[a.start(node, row % a.height) + k]});
      }
    }
    return rows;
  }

  Vector column(const detail::Modes<double>& modes, std::int64_t rows, int mode) {
    const auto values = on_host(modes.values, rows * modes.count);
    Vector result(rows);
    for (int row = 0; row < rows; ++row) result[row] = values[row * modes.count + mode];
    return result;
  }
};

bool has_rising_columns(const Sparse& a) {
  return std::all_of(a.rows.begin(), a.rows.end(), [](const auto& row) {
    return std::adjacent_find(row.begin(), row.end(),
                              [](Entry i, Entry j) { return i.column >= j.column; }) == row.end();
  });
}

TEST_CASE("Products and transposes of block matrices equal plain ones") {
  for (const int size : {1, 2, 3, 6, 7}) {
    CAPTURE(size);
    // Unsorted rows with duplicates, empty ones, and one that is longer than a warp's registers hold.
    Random random(size);
    const int order = size == 1 ? 700 : 40 * size;
    Sparse given{order, std::vector<std::vector<Entry>>(order)};
    for (int row = 0; row < order; ++row) {
      for (int count = row == 5 ? order : draw(random, 0, size == 1 ? 6 : 2); count > 0; --count)
        given.rows[row].push_back({draw(random, 0, order - 1), draw(random, 1, 9)});
    }
    Bench bench;
    auto& work = bench.work;
    const Blocks a = bench.blocks(given, size);
    const auto check = [&](const Blocks& found, const Sparse& expected) {
      const Sparse rows = bench.plain(found);
      CHECK(has_rising_columns(rows));
      CHECK(difference(rows, expected) == 0);
    };
    const auto room = [&](const detail::BlockPattern& pattern) {
      return work.take<double>(pattern.entries * size * size);
    };
    check(a, given);

    const Sparse square = product(given, given);
    const auto own = *detail::product_pattern(work, work.arena, a, a, 1 << 20, detail::Order::rising);
    check(detail::product_values(work, a, a, own, room(own)), square);
    CHECK(!detail::product_pattern(work, work.arena, a, a, own.entries - 1, detail::Order::any));

    const auto merged = *detail::merge_patterns(work, work.arena, a, a, own.entries);
    double* values = room(merged);
    detail::search_values(bench.space, a, a, merged, values);
    check({merged, size, size, values}, square);
    CHECK(!detail::merge_patterns(work, work.arena, a, a, own.entries - 1));

    check(detail::transpose_values(work, a, detail::transpose_pattern(work, work.arena, a), room(a)),
          transposed(given));
    values = room(a);
    const Blocks by_ranks{detail::transpose_by_ranks(work, work.arena, a), size, size, values};
    detail::gather_transpose(bench.space, a, by_ranks, values);
    check(by_ranks, transposed(given));
  }
}

TEST_CASE("A level's product takes rows of any length, and keeps a NaN to the rows that have it") {
  constexpr int order = 3000;
  Random random(1);
  Sparse given{order, std::vector<std::vector<Entry>>(order)};
  for (int row = 0; row < order; ++row) {
    const int length =
        row % 500 == 3 ? 1022 + row / 500 * (row / 1000) * 100 + row / 500 : draw(random, 0, 1 + row / 150);
    for (int k = 0; k < length; ++k) given.rows[row].push_back({(row + k) % order, draw(random, 1, 9)});
  }
  Vector x = random_vector(random, order, false);
  x[2900] = nan;
  const auto operand = vector_of(x);
  const auto result = vector_of(x);
  Bench bench;
  detail::multiply_blocks("KokkosSparse::multigrid::prolong", bench.space, bench.blocks(given, 1),
                          operand.data(), detail::RowUpdate<double>{result.data()});
  const std::vector<double> found = bench.on_host(result.data(), order);
  int faults = 0;
  for (int row = 0; row < order; ++row) {
    double sum = 0;
    for (const Entry& entry : given.rows[row]) sum += entry.value.real() * x[entry.column].real();
    faults += (std::isnan(sum) ? std::isnan(found[row]) : std::abs(found[row] - sum) < 1e-10) ? 0 : 1;
  }
  CHECK(faults == 0);
}

TEST_CASE("A coarse level is the Galerkin product, and holds the null vectors") {
  const Grid square{2, 14};
  const Grid cube{3, 4};
  const std::tuple<Sparse, int, MultigridOptions> cases[] = {
      {diffusion(square, {}, 0.01, 0.5), 1, {}},     {diffusion({2, 5, 3}), 1, {}},
      {with_scaled_rows(diffusion(square)), 1, {}},  {elasticity(square), 2, with_coordinates(square)},
      {with_scaled_rows(elasticity(square)), 2, {}}, {elasticity(cube), 3, with_coordinates(cube)}};
  for (const auto& [a, size, options] : cases) {
    Bench bench;
    auto& work = bench.work;
    detail::Arena<Device> patterns(detail::Lifetime::hierarchy, 1);
    detail::LevelValues<double> level;
    level.a = bench.blocks(a, size);
    level.rows = detail::survey_rows("test", work, level.a);
    level.sample = detail::sample_rows(work, level.a, level.rows, 0);
    level.modes = detail::finest_modes(work, level.a, level.rows, level.sample,
                                       detail::read_modes<double>(work, patterns, options, a.size(), size));
    // These thresholds leave many couplings outside P's pattern.
    detail::Aggregates aggregates{detail::find_strong_links(work, level.a, level.rows.diagonal, level.modes,
                                                            size, {0.1F, 0.1F, 0.8F, 1, 1}),
                                  work.take<int>(level.a.rows), 0};
    aggregates.count = detail::aggregate(work, aggregates.graph, 2, aggregates.of_nodes);
    const auto plan =
        *detail::plan_coarsening(work, patterns, level, aggregates, detail::Prolongator::smoothed);
    const auto next = detail::coarsen(work, level, plan);
    CHECK(plan.p.entries > level.a.rows);

    const Sparse p = bench.plain(level.p);
    const Sparse r = bench.plain(level.r);
    CHECK((difference(r, transposed(p)) == 0) == (difference(a, transposed(a)) < 1e-13));
    CHECK(difference(bench.plain(next.a), product(r, product(a, p))) < 1e-13);
    for (int mode = 0; mode < level.modes.count; ++mode)
      CHECK(error(multiply(p, bench.column(next.modes, p.cols, mode)),
                  bench.column(level.modes, a.size(), mode)) < 1e-11);
  }
}

TEST_CASE("Roots that are chosen in rounds are independent and maximal at distance 2") {
  const Sparse a = side_by_side(laplacian(25, 2), dense({{1}}));
  Bench bench;
  const Blocks blocks = bench.blocks(a, 1);
  const auto rows = detail::survey_rows("test", bench.work, blocks);
  const auto graph = detail::find_strong_links(bench.work, blocks, rows.diagonal,
                                               detail::finest_modes(bench.work, blocks, rows, {}, {}), 1,
                                               {0.1F, 0.1F, 0.1F, 1, 1});
  int* marks = bench.work.take<int>(a.size());
  detail::choose_roots_in_rounds(bench.work, graph, marks);
  const auto roots = bench.on_host(marks, a.size());
  const Sparse within_two = product(a, a);
  for (int node = 0; node + 1 < a.size(); ++node) {
    const auto& near = within_two.rows[node];
    const auto count =
        std::count_if(near.begin(), near.end(), [&](Entry e) { return roots[e.column] == e.column; });
    CHECK((roots[node] == node ? count == 1 : count >= 1));
  }
  CHECK(roots.back() == detail::no_aggregate);
}

}  // namespace
}  // namespace testing::multigrid
