#include "support/events.hpp"
#include "support/properties.hpp"

namespace testing {
namespace {

ksparse::GaussSeidelOptions dilu_options(ksparse::SmootherKind kind = ksparse::SmootherKind::automatic) {
  ksparse::GaussSeidelOptions options;
  options.kind = kind;
  options.diagonal = ksparse::DiagonalKind::dilu;
  return options;
}

/// x += (d + U)^-1 d (d + L)^-1 (b - A x) by plain loops, with the rows in `order` and d divided by omega.
void reference_dilu(const Sparse& a, const Vector& b, Vector& x, const std::vector<int>& order,
                    double omega) {
  Vector d(a.cols);
  for (const int i : order) {
    Number pivot = a.at(i, i);
    for (const Entry& entry : a.rows[i]) {
      if (d[entry.column] != 0.0) pivot -= entry.value * a.at(entry.column, i) / d[entry.column];
    }
    d[i] = pivot;
  }
  const auto times = [&](int i, const Vector& y) {
    Number sum = 0;
    for (const Entry& entry : a.rows[i]) sum += entry.value * y[entry.column];
    return sum;
  };
  Vector y(a.cols);
  Vector z(a.cols);
  for (const int i : order) y[i] = omega * (b[i] - times(i, x) - times(i, y)) / d[i];
  for (auto i = order.rbegin(); i != order.rend(); ++i) z[*i] = y[*i] - omega * times(*i, z) / d[*i];
  for (const int i : order) x[i] += z[i];
}

template <class Scalar>
void check_dilu(Random& random, const Sparse& first, const ksparse::GaussSeidelOptions& options) {
  constexpr bool complex = is_complex<Scalar>;
  ksparse::GaussSeidel smoother(Space(), upload<MatrixOf<Scalar>>(first), options);
  const Sparse a = revalued(random, first, complex);
  smoother.update_values(Space(), upload<MatrixOf<Scalar>>(a));
  const Vector b = random_vector(random, a.size(), complex);
  for (const auto& [guess, sweeps] : {std::pair(ksparse::Guess::zero, 1), std::pair(ksparse::Guess::zero, 2),
                                      std::pair(ksparse::Guess::given, 2)}) {
    Vector expected = guess == ksparse::Guess::zero ? Vector(a.cols) : random_vector(random, a.cols, complex);
    const auto x = vector_of<Scalar>(expected);
    const auto r = vector_of<Scalar>(b);
    const ksparse::SweepOptions how{ksparse::Direction::symmetric, sweeps, guess, {}};
    sweeps == 1 ? smoother.apply(Space(), vector_of<Scalar>(b), x, how)
                : smoother.apply_with_residual(Space(), vector_of<Scalar>(b), x, r, how);
    for (int k = 0; k < sweeps; ++k) reference_dilu(a, b, expected, smoother.ordering(), options.omega);
    CHECK(error(download(x), expected) < 1e-12);
    if (sweeps == 1) continue;
    Vector sum = multiply(a, expected);
    const Vector residual = download(r);
    for (int i = 0; i < a.size(); ++i) sum[i] += residual[i];
    CHECK(error(sum, b) < 1e-10);
  }
}

TEST_CASE("DILU factors a matrix of blocks, in colours and in place") {
  Random random(1);
  for (const int nodes : {200, 4200})
    check_dilu<double>(random, in_blocks(random, random_graph(random, nodes, 0, 3, 100), 3), dilu_options());
}

TEST_CASE("A symmetric DILU sweep applies the factorisation in the smoother's order") {
  using Kind = ksparse::SmootherKind;
  for (int seed = 0; seed < 16; ++seed) {
    CAPTURE(seed);
    Random random(seed);
    auto options =
        dilu_options(std::array{Kind::automatic, Kind::point, Kind::cluster, Kind::sequential}[seed % 4]);
    options.omega = seed % 3 == 0 ? 0.75 : 1;
    const Sparse a = random_matrix(random, false, seed % 5 == 0 ? 7 : 0);
    seed % 7 == 0 ? check_dilu<Complex>(random, a, options) : check_dilu<double>(random, a, options);
  }
  Random random(1);
  const Sparse grid = to_sparse(ksparse::generate_host_matrix("stencil7", 11));
  for (const auto storage : {ksparse::StorageKind::automatic, ksparse::StorageKind::csr}) {
    auto options = dilu_options();
    options.storage = storage;
    check_dilu<double>(random, grid, options);
  }
  check_dilu<double>(random, laplacian(40, 2), dilu_options());
  CHECK((events().kernels.count("KokkosSparse::gauss_seidel::dilu[pivots]") > 0) == is_recording());
  CHECK((events().kernels.count("KokkosSparse::gauss_seidel::dilu[columns]") > 0) == is_recording());
}

TEST_CASE("DILU solves a tridiagonal system in one sweep, and fills a zero diagonal entry") {
  const auto options = dilu_options(ksparse::SmootherKind::sequential);
  const Sparse a = dense({{2, 1, 0}, {1, 0, 3}, {0, -1, -9}});
  const auto x = vector_of(Vector(3));
  ksparse::GaussSeidel(Space(), upload(a), options).apply(Space(), vector_of(multiply(a, {1, 2, 3})), x);
  CHECK(error(download(x), {1, 2, 3}) < 1e-14);
}

TEST_CASE("DILU saves CG iterations, fused or not, and stays definite where a pivot would change its sign") {
  const auto iterations = [](const Sparse& a, const ksparse::GaussSeidelOptions& options, bool fused) {
    ksparse::SolveOptions how;
    if (!fused) how.sum = [](double*, int) {};
    const auto report = ksparse::cg(Space(), ksparse::SpmvPlan(Space(), upload(a)),
                                    ksparse::GaussSeidel(Space(), upload(a), options),
                                    vector_of(Vector(a.size(), 1)), vector_of(Vector(a.size())), how);
    CHECK(report.converged());
    return report.iterations;
  };
  const Sparse grid = laplacian(30, 2);
  auto options = dilu_options(ksparse::SmootherKind::sequential);
  const int with_dilu = iterations(grid, options, true);
  CHECK(iterations(grid, options, false) == with_dilu);
  // Positive definite, but the last pivot would be 1 - 0.81 - 0.81 / 0.19.
  CHECK(iterations(dense({{1, 0.9, 0.9}, {0.9, 1, 0.9}, {0.9, 0.9, 1}}), options, true) <= 3);
  options.diagonal = ksparse::DiagonalKind::matrix;
  CHECK(with_dilu < iterations(grid, options, true));
}

TEST_CASE("DILU is refused for blocks and for the two-stage kind") {
  auto options = dilu_options(ksparse::SmootherKind::two_stage);
  CHECK_REFUSED(ksparse::GaussSeidel(Space(), upload(laplacian(2, 2)), options), "options.diagonal");
  options = dilu_options();
  options.block_size = 2;
  CHECK_REFUSED(ksparse::GaussSeidel(Space(), upload(laplacian(2, 2)), options), "options.diagonal");
}

}  // namespace
}  // namespace testing
