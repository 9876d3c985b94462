#include "support/events.hpp"
#include "support/properties.hpp"

namespace testing {
namespace {

using ksparse::Direction;
using ksparse::GaussSeidelOptions;
using ksparse::Guess;
using ksparse::MissingDiagonal;
using ksparse::SmootherKind;
using ksparse::SweepOptions;

const Sparse p = dense({{2, 1}, {1, 2}});
const SweepOptions forward{Direction::forward, 1, Guess::zero, {}};
const SweepOptions forward_from_x{Direction::forward, 1, Guess::given, {}};

/// The result of every kind that is a true sweep. These matrices are so small that all keep the natural
/// order.
Vector smooth(const Sparse& a, const Vector& b, const Vector& x, const SweepOptions& how = forward,
              GaussSeidelOptions options = {}, const Vector& diagonal = {}) {
  std::vector<Vector> results;
  for (const SmootherKind kind : {SmootherKind::point, SmootherKind::cluster, SmootherKind::sequential}) {
    options.kind = kind;
    const auto smoother = diagonal.empty()
                              ? ksparse::GaussSeidel(Space(), upload(a), options)
                              : ksparse::GaussSeidel(Space(), upload(a), options, vector_of(diagonal));
    const std::vector<int> order = smoother.ordering();
    REQUIRE(std::is_sorted(order.begin(), order.end()));
    const auto view = vector_of(x);
    smoother.apply(Space(), vector_of(b), view, how);
    results.push_back(download(view));
    CHECK(results.back() == results.front());
  }
  return results.front();
}

TEST_CASE("A zero diagonal is refused, skipped or replaced") {
  for (const Sparse& a : {dense({{0, 1}, {1, 2}}), Sparse{2, {{{0, 0}, {1, 1}}, {{0, 1}, {1, 2}}}}}) {
    CHECK_REFUSED(smooth(a, {1, 4}, {2, 0}),
                  "1 row has a zero, absent or non-finite diagonal; the first is row 0");
    GaussSeidelOptions options;
    options.missing_diagonal = MissingDiagonal::skip;
    CHECK(smooth(a, {1, 4}, {2, 0}, forward_from_x, options) == Vector{2, 1});
    options.missing_diagonal = MissingDiagonal::replace;
    options.diagonal_threshold = 0.5;
    CHECK(smooth(a, {1, 4}, {0, 0}, forward, options) == Vector{2, 1});
  }
  CHECK_REFUSED(smooth(dense({{1, 0, 0}, {1, 0, 0}, {0, 0, nan}}), {}, {}),
                "2 rows have a zero, absent or non-finite diagonal; the first is row 1");
}

TEST_CASE("A threshold counts tiny diagonals as missing, and replacing keeps their sign") {
  const Sparse a = dense({{-1e-9, 0}, {0, 2}});
  GaussSeidelOptions options;
  options.diagonal_threshold = 0.25;
  CHECK_REFUSED(smooth(a, {1, 4}, {0, 0}, forward, options), "at most 0.25");
  options.missing_diagonal = MissingDiagonal::replace;
  CHECK(smooth(a, {1, 4}, {0, 0}, forward, options) == Vector{-4, 2});
}

TEST_CASE("Rows may be unsorted, and duplicates add") {
  CHECK(smooth({2, {{{1, 1}, {0, 2}}, {{1, 2}, {0, 1}}}}, {4, 5}, {0, 0}) == Vector{2, 1.5});
  CHECK(smooth({2, {{{0, 0}, {0, 2}, {1, 1}}, {{0, 1}, {1, 2}}}}, {4, 5}, {0, 0}) == Vector{2, 1.5});
}

TEST_CASE("The caller's diagonal divides the residual") {
  CHECK(smooth(p, {4, 5}, {0, 0}, forward, {}, {4, 4}) == Vector{1, 1});
  CHECK(smooth(p, {4, 5}, {1, 2}, forward_from_x, {}, {4, 4}) == Vector{1, 2});
  CHECK_REFUSED(smooth(p, {4, 5}, {0, 0}, forward, {}, {4}), "diagonal: expected 2 x 1, given 1 x 1");
  ksparse::GaussSeidel smoother(Space(), upload(p), GaussSeidelOptions(), vector_of({4, 4}));
  CHECK_REFUSED(smoother.update_values(Space(), upload(p)), "the caller's own, as at set-up");
}

TEST_CASE("Damping applies row by row") {
  CHECK(smooth(p, {4, 5}, {0, 0}, {Direction::forward, 1, Guess::zero, 0.5}) == Vector{1, 1});
}

TEST_CASE("A zero guess leaves x unread") {
  CHECK(smooth(p, {4, 5}, {nan, 7}) == Vector{2, 1.5});
  CHECK(smooth(p, {4, 5}, {nan, 7}, {}) == Vector{1.25, 1.5});
}

TEST_CASE("Several right-hand sides go at once") {
  for (const int count : {2, 3, 8, 17}) {
    std::vector<Vector> b(count);
    for (int j = 0; j < count; ++j) b[j] = j % 2 == 0 ? Vector{4, 5} : Vector{2, 1};
    const auto x = upload_columns<Vectors<double>>(b);
    ksparse::GaussSeidel(Space(), upload(p)).apply(Space(), upload_columns<Vectors<double>>(b), x, forward);
    for (int j = 0; j < count; ++j) CHECK(download(x, j) == (j % 2 == 0 ? Vector{2, 1.5} : Vector{1, 0}));
  }
}

TEST_CASE("A block is inverted, with pivoting, and a singular one is named") {
  GaussSeidelOptions options;
  options.block_size = 2;
  CHECK(error(smooth(p, {4, 5}, {0, 0}, forward, options), {1, 2}) < 1e-15);
  CHECK(smooth(dense({{0, 1}, {2, 0}}), {4, 6}, {0, 0}, forward, options) == Vector{3, 4});
  CHECK(error(smooth(dense({{2e-30, 1e-30}, {1, 2}}), {4e-30, 5}, {0, 0}, forward, options), {1, 2}) < 1e-15);
  const Sparse singular = dense({{1, 0, 0, 0}, {0, 1, 0, 0}, {0, 0, 0.1, 0.3}, {0, 0, 0.7, 2.1}});
  CHECK_REFUSED(smooth(singular, {}, {}, forward, options),
                "1 block has a singular diagonal block; the first is at row 2");
  options.missing_diagonal = MissingDiagonal::skip;
  CHECK(smooth(singular, {1, 2, 3, 4}, {0, 0, 5, 6}, forward_from_x, options) == Vector{1, 2, 5, 6});
}

TEST_CASE("A ghost column is read and never written") {
  const Sparse a = dense({{2, 1, 1}, {1, 2, 0}});
  CHECK(smooth(a, {6, 5}, {0, 0, 2}, forward_from_x) == Vector{2, 1.5, 2});
  CHECK(smooth(a, {6, 5}, {0, 0, 2}) == Vector{3, 1, 2});
  CHECK(smooth(a, {6, 5}, {nan, nan}) == Vector{3, 1});
  GaussSeidelOptions options;
  options.diagonal = ksparse::DiagonalKind::l1;
  CHECK(smooth(a, {6, 5}, {0, 0}, forward, options) == Vector{2, 1.5});
}

TEST_CASE("The caller's colours set the order, and are checked") {
  const Matrix a = upload(laplacian(5, 1));
  GaussSeidelOptions options;
  options.colours = {{70, -3, 70, 4, 70}};
  CHECK(ksparse::GaussSeidel(Space(), a, options).ordering() == std::vector{1, 3, 0, 2, 4});
  options.rows = {{4, 1, 3}};
  CHECK(ksparse::GaussSeidel(Space(), a, options).ordering() == std::vector{1, 3, 4});
  options.colours = {{0, 1, 0, 1, 1}};
  CHECK_REFUSED(ksparse::GaussSeidel(Space(), a, options), "colour 1 for both 3 and 4");
  options.colours = {{0, 1}};
  CHECK_REFUSED(ksparse::GaussSeidel(Space(), a, options), "5 colours, one for each row, given 2");
}

TEST_CASE("Misuse of a smoother is refused before x is written") {
  const auto refused = [](auto change, const char* text) {
    GaussSeidelOptions options;
    change(options);
    CHECK_REFUSED(ksparse::GaussSeidel(Space(), upload(p), options), text);
  };
  refused([](auto& options) { options.block_size = 3; }, "a divisor of the 2 rows, given 3");
  refused([](auto& options) { options.block_size = 65; }, "a size from 1 to 64");
  refused([](auto& options) { options.cluster_size = -1; }, "options.cluster_size");
  refused([](auto& options) { options.omega = nan; }, "options.omega");
  refused([](auto& options) { options.rows = std::vector{2}; }, "rows from 0 to 1, given 2");
  refused([](auto& options) { options.missing_diagonal = MissingDiagonal::replace; }, "diagonal_threshold");
  CHECK_REFUSED(ksparse::GaussSeidel(Space(), upload(dense({{1}, {1}}))),
                "at least as many columns as rows, given 2 x 1");
  const ksparse::GaussSeidel smoother(Space(), upload(p));
  const auto x = vector_of({1, 2});
  CHECK_REFUSED(smoother.apply(Space(), x, x), "b and x");
  CHECK_REFUSED(smoother.apply(Space(), vector_of({1}), x), "b: expected 2 x 1");
  CHECK_REFUSED(smoother.apply(Space(), vector_of({1, 1}), x, {Direction::forward, -1, Guess::zero, {}}),
                "options.sweeps");
  CHECK_REFUSED(smoother.apply_with_residual(Space(), vector_of({1, 1}), x, x), "x and residual");
  CHECK(download(x) == Vector{1, 2});
}

TEST_CASE("A smoother without rows does nothing") {
  CHECK(smooth({0, {}}, {}, {}).empty());
  CHECK(smooth({1, {}}, {}, {3}, forward_from_x) == Vector{3});
  GaussSeidelOptions options;
  options.rows.emplace();
  CHECK(smooth(p, {4, 5}, {1, 1}, forward, options) == Vector{1, 1});
}

void check_sweep(const Sparse& a, const ksparse::GaussSeidel<Matrix>& smoother) {
  Random random(1);
  const Vector b = random_vector(random, a.size(), false);
  const auto x = vector_of(b);
  smoother.apply(Space(), vector_of(b), x);
  GaussSeidelOptions options;
  options.block_size = 1;
  Vector residual(a.size());
  CHECK(error(download(x), expected_sweeps(a, b, b, smoother.ordering(), options, {}, {}, residual)) < 1e-12);
}

TEST_CASE("Full rows, wide bands and every generator sweep as the reference does") {
  Random random(1);
  Sparse arrow = laplacian(100000, 1);
  for (int k = 2; k < arrow.cols; ++k) {
    arrow.rows[0].push_back({k, 1});
    arrow.rows[k].push_back({0, 1});
  }
  Sparse band{2000, std::vector<std::vector<Entry>>(2000)};
  for (int row = 0; row < band.cols; ++row) {
    for (int k = std::max(0, row - 500); k < std::min(band.cols, row + 500); ++k)
      band.rows[row].push_back({k, 1});
  }
  std::vector<Sparse> matrices{revalued(random, arrow, false), revalued(random, band, false)};
  for (const auto& [name, size] :
       {std::pair("stencil7", 24), {"stencil27", 17}, {"elastic", 12}, {"mesh", 9000}, {"powerlaw", 30000}}) {
    matrices.push_back(to_sparse(ksparse::generate_host_matrix(name, size)));
  }
  for (const Sparse& a : matrices) {
    for (const SmootherKind kind : {SmootherKind::point, SmootherKind::cluster}) {
      CAPTURE(a.size(), kind);
      GaussSeidelOptions options;
      options.kind = kind;
      check_sweep(a, ksparse::GaussSeidel(Space(), upload(a), options));
    }
  }
}

TEST_CASE("A smoother set up on symmetric constant values takes distinct ones") {
  Random random(1);
  const Sparse distinct = revalued(random, laplacian(40, 2), false);
  ksparse::GaussSeidel smoother(Space(), upload(laplacian(40, 2)));
  smoother.update_values(Space(), upload(distinct));
  check_sweep(distinct, smoother);
}

TEST_CASE("Single precision is by option, and halves the entries' bytes") {
  const auto a = ksparse::generate_matrix<Matrix>("stencil27", 20);
  GaussSeidelOptions options;
  options.precision = ksparse::Precision::single;
  const ksparse::GaussSeidel single(Space(), a, options);
  CHECK(single.bytes() < (is_portable ? 0.75 : 0.7) * ksparse::GaussSeidel(Space(), a).bytes());
  const auto x = vector_of(Vector(8000));
  CHECK(
      ksparse::cg(Space(), ksparse::SpmvPlan(Space(), a), single, vector_of(Vector(8000, 1)), x).converged());
}

TEST_CASE("Sweeps match the reference on random shapes and options") {
  for (int seed = 0; seed < seeds(150); ++seed) check_random_smoother<Matrix>(seed);
  for (int seed = 1000; seed < 1000 + seeds(40); ++seed)
    check_random_smoother<MatrixOf<Complex, int, std::size_t>>(seed);
}

TEST_CASE("Sweeps say what ran, and allocate only the first time") {
  if (!is_recording()) return;
  GaussSeidelOptions options;
  options.kind = SmootherKind::cluster;
  const ksparse::GaussSeidel point(Space(), upload(p));
  const ksparse::GaussSeidel cluster(Space(), upload(p), options);
  const auto b = vector_of({4, 5});
  const auto x = vector_of({0, 0});
  point.apply(Space(), b, x);
  cluster.apply(Space(), b, x);
  events() = {};
  point.apply(Space(), b, x, forward_from_x);
  cluster.apply(Space(), b, x, {Direction::backward, 2, Guess::zero, {}});
  CHECK(events().regions.count("KokkosSparse::gauss_seidel::apply[ETI]") == 2);
  CHECK(events().kernels.count("KokkosSparse::gauss_seidel::PSGS[point,forward]") > 0);
  CHECK(events().kernels.count("KokkosSparse::gauss_seidel::PSGS[cluster,backward,zero_guess]") > 0);
  CHECK(events().allocations == 0);
}

}  // namespace
}  // namespace testing
