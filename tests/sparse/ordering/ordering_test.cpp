#include <ksparse/ordering/pieces.hpp>
#include <ksparse/ordering/sync_free_greedy.hpp>

#include <algorithm>
#include <numeric>

#include "support/properties.hpp"

namespace testing {
namespace {

using ksparse::SmootherKind;

ksparse::SweepOrder order_of(const Sparse& a, SmootherKind kind, int cluster_size = 0) {
  ksparse::GaussSeidelOptions options;
  options.kind = kind;
  options.cluster_size = cluster_size;
  return ksparse::GaussSeidel(Space(), upload(a), options).sweep_order();
}

std::vector<int> numbers_of(const ksparse::SweepOrder& order, const std::vector<int>& starts) {
  std::vector<int> numbers(order.rows.size(), -1);
  for (std::size_t group = 0; group + 1 < starts.size(); ++group) {
    for (int k = starts[group]; k < starts[group + 1]; ++k)
      numbers.at(order.rows[k]) = static_cast<int>(group);
  }
  return numbers;
}

/// Checks that each row is swept once and no coupled rows at once. Returns the share of edges between
/// clusters.
double check_order(const Sparse& a, const ksparse::SweepOrder& order) {
  const std::vector<int> colours = numbers_of(order, order.colour_starts);
  const std::vector<int> clusters = numbers_of(order, order.cluster_starts);
  REQUIRE(order.rows.size() == a.rows.size());
  CHECK(std::count(colours.begin(), colours.end(), -1) == 0);
  double edges = 0;
  double cut = 0;
  int races = 0;
  for (int row = 0; row < a.size(); ++row) {
    for (const Entry& entry : a.rows[row]) {
      if (entry.column == row || entry.column >= a.size()) continue;
      ++edges;
      if (clusters[row] == clusters[entry.column]) continue;
      ++cut;
      races += colours[row] == colours[entry.column] ? 1 : 0;
    }
  }
  CHECK(races == 0);
  return cut / edges;
}

TEST_CASE("Rows coupled in one direction only never run at once") {
  Sparse a{1000, {}};
  for (int row = 0; row < 1000; ++row) {
    a.rows.push_back({{row, 2}});
    if (row < 999) a.rows.back().push_back({row + 1, -1});
  }
  for (const SmootherKind kind : {SmootherKind::point, SmootherKind::cluster, SmootherKind::sequential}) {
    check_order(a, order_of(a, kind));
  }
}

TEST_CASE("A pattern is symmetric only if each edge has its reverse") {
  const auto is_symmetric = [](const Sparse& a) {
    const Matrix matrix = upload(a);
    const ksparse::detail::Region region("KokkosSparse::gauss_seidel::setup[noETI]");
    return ksparse::detail::is_symmetric<Device>(
        Space(), ksparse::detail::pattern_of("test", ksparse::detail::borrow("test", matrix)));
  };
  // Empty rows, ghosts, and a row that is longer than a CPU's run of entries.
  constexpr int size = 40000;
  Random random(1);
  Sparse a{size + 9, std::vector<std::vector<Entry>>(size)};
  for (int row = 100; row < size - 100; row += draw(random, 1, 3)) {
    for (const int other : {7, draw(random, 100, row)}) {
      a.rows[row].push_back({other, 1});
      a.rows[other].push_back({row, 1});
    }
    if (row % 5 == 0) a.rows[row].push_back({size + row % 9, 1});
  }
  CHECK(is_symmetric(a));
  for (const std::vector<int>& path :
       {std::vector{0, 1}, {size - 1, 0}, {7, size - 1}, {20000, 7}, {0, 1, 2, 0}, {1, 2, 4, 3, 1}}) {
    Sparse directed = a;
    for (std::size_t k = 1; k < path.size(); ++k) directed.rows[path[k - 1]].push_back({path[k], 1});
    CHECK(!is_symmetric(directed));
  }
}

TEST_CASE("No coupled rows run at once on random shapes") {
  for (int seed = 0; seed < seeds(60); ++seed) {
    CAPTURE(seed);
    Random random(seed);
    const Sparse a = random_matrix(random, false, seed % 7);
    check_order(a, order_of(a, seed % 2 == 0 ? SmootherKind::point : SmootherKind::cluster));
  }
}

TEST_CASE("A large scattered graph with cliques takes hardly more colours than its largest has rows") {
  Random random(1);
  constexpr int size = 100000;
  Sparse a{size, std::vector<std::vector<Entry>>(size)};
  for (int row = 0; row < size; ++row)
    a.rows[row] = {{row, 9}, {draw(random, 0, size - 1), 1}, {draw(random, 0, size - 1), 1}};
  const int largest = GENERATE(130, 300);  // of short rows, or of long ones
  for (const auto& [members, spacing] : {std::pair(largest, 331), {64, 1024}}) {
    for (int k = 0; k < members * members; ++k)
      a.rows[k / members * spacing + 1].push_back({k % members * spacing + 1, 1});
  }
  const ksparse::SweepOrder order = order_of(a, SmootherKind::point);
  check_order(a, order);
  CHECK(order.colour_starts.size() >= largest + 1U);
  CHECK(order.colour_starts.size() < largest + 8U);
}

TEST_CASE("The colouring in one launch gives the colours of a loop over its turns") {
  if (is_portable) return;
  namespace detail = ksparse::detail;
  const Sparse a = GENERATE(laplacian(3, 2), laplacian(64, 2), dense(std::vector(200, Vector(200, 1))),
                            to_sparse(ksparse::generate_host_matrix("mesh", 9000)));
  const detail::Shuffle shuffle(a.size());
  std::vector<int> expected(a.size(), -1);
  for (unsigned turn = 0; turn < shuffle.size(); ++turn) {
    const unsigned vertex = shuffle.vertex_at(turn);
    REQUIRE(shuffle.rank_of(vertex) == turn);
    if (vertex >= expected.size()) continue;
    const auto& row = a.rows[vertex];
    int colour = 0;
    const auto has_it = [&](const Entry& entry) { return expected[entry.column] == colour; };
    while (std::any_of(row.begin(), row.end(), has_it)) ++colour;
    expected[vertex] = colour;
  }
  const auto matrix = upload(a);
  const detail::Region region("KokkosSparse::gauss_seidel::setup[ETI]");
  const detail::Pattern edges = detail::pattern_of("", detail::borrow("", matrix));
  const auto found =
      detail::colour_sync_free<Device>(Space(), edges, detail::find_long_rows<Device>(Space(), edges));
  CHECK(detail::to_host(Space(), found.colours) == expected);
  CHECK(found.count == *std::max_element(expected.begin(), expected.end()) + 1);
}

TEST_CASE("A scattered numbering is cut into compact pieces, which a GPU sweeps in turn") {
  namespace detail = ksparse::detail;
  const Sparse grid = GENERATE(laplacian(51, 3), laplacian(363, 2));
  std::vector<int> numbers(grid.size());
  std::iota(numbers.begin(), numbers.end(), 0);
  Random random(1);
  std::shuffle(numbers.begin(), numbers.end(), random);
  Sparse a = grid;
  for (int row = 0; row < grid.size(); ++row) {
    for (Entry& entry : a.rows[numbers[row]] = grid.rows[row]) entry.column = numbers[entry.column];
  }

  events().kernels.clear();
  check_order(a, check_smoother<Matrix>(random, a, random_free_options(random)).sweep_order());
  if (is_recording())
    CHECK((events().kernels.count("KokkosSparse::pieces::grow") > 0) == detail::is_gpu<Space>);

  const auto matrix = upload(a);
  const auto regular = upload(grid);
  const ksparse::SpmvPlan plan(Space(), matrix);
  CHECK((plan.choice().reason == "the numbering is scattered") == detail::is_cuda<Space>);
  check_products<double>(random, plan, a, {ksparse::Mode::normal});
  const detail::Region region("KokkosSparse::gauss_seidel::setup[ETI]");
  const detail::Pattern edges = detail::pattern_of("", detail::borrow("", matrix));
  CHECK(detail::is_scattered<Device>(Space(), edges));
  CHECK(!detail::is_scattered<Device>(Space(), detail::pattern_of("", detail::borrow("", regular))));
  const auto order = detail::filled<int, Device>("KokkosSparse::sort::order", Space(), a.size(), 0);
  detail::order_by_pieces<Device>(Space(), edges, order.data());
  std::vector<int> places(a.size(), -1);
  int place = 0;
  for (const int row : detail::to_host(Space(), order)) places.at(row) = place++;
  CHECK(std::count(places.begin(), places.end(), -1) == 0);
  double near = 0;
  for (int row = 0; row < a.size(); ++row) {
    for (const Entry& entry : a.rows[row])
      near += entry.column != row && std::abs(places[row] - places[entry.column]) < 1024 ? 1 : 0;
  }
  CHECK(near > 0.75 * (edges.entries - a.size()));  // 1.5% as numbered
}

TEST_CASE("A grid beyond the cache is swept in an order that it reports, with no coupled rows at once") {
  const Space space;
  const Sparse a = to_sparse(ksparse::generate_host_matrix("stencil7", 53));
  const ksparse::GaussSeidel smoother(space, upload(a));
  const ksparse::SweepOrder order = smoother.sweep_order();
  check_order(a, order);
  CHECK(smoother.colours() + 1U == order.colour_starts.size());
  CHECK(smoother.colours() < 130);

  Random random(1);
  const auto b = random_columns(random, a.size(), 2, false);
  const auto x = upload_columns<Vectors<double>>(b);
  smoother.apply(space, upload_columns<Vectors<double>>(b), x,
                 {ksparse::Direction::symmetric, 1, ksparse::Guess::given, {}});
  Vector expected = b[1];
  sweep(a, b[1], expected, order.rows);
  sweep(a, b[1], expected, {order.rows.rbegin(), order.rows.rend()});
  CHECK(error(download(x, 1), expected) < 1e-12);
}

TEST_CASE("A long row with few neighbouring blocks joins no cluster") {
  Sparse a = laplacian(400, 1);
  for (int column = 0; column < 300; ++column) a.rows[200].push_back({column, 0.001});
  ksparse::GaussSeidelOptions options;
  options.kind = SmootherKind::cluster;
  options.block_size = 2;
  Random random(1);
  const ksparse::SweepOrder order = check_smoother<Matrix>(random, a, options).sweep_order();
  const std::vector<int> clusters = numbers_of(order, order.cluster_starts);
  CHECK(std::count(clusters.begin(), clusters.end(), clusters[200]) == 2);
}

TEST_CASE("Clusters are compact, and their size is honoured") {
  for (const auto& [name, size, most_cut] : {std::tuple("stencil7", 24, 0.35),
                                             {"stencil7", 25, 0.45},
                                             {"stencil27", 25, 0.7},
                                             {"mesh", 20000, 0.55}}) {
    const Sparse a = to_sparse(ksparse::generate_host_matrix(name, size));
    for (const int wanted : {1, 2, 5, 8, 32, 100}) {
      CAPTURE(name, size, wanted);
      const ksparse::SweepOrder order = order_of(a, SmootherKind::cluster, wanted);
      const double cut = check_order(a, order);
      std::vector<int> sizes(order.cluster_starts.size());
      std::adjacent_difference(order.cluster_starts.begin(), order.cluster_starts.end(), sizes.begin());
      CHECK(*std::max_element(sizes.begin(), sizes.end()) <= wanted);
      CHECK(a.size() > 0.55 * wanted * static_cast<double>(sizes.size() - 1));
      if (wanted == 32) CHECK(cut < most_cut);
    }
  }
}

}  // namespace
}  // namespace testing
