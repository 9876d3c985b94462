// On a CPU, the default smoother keeps a well-numbered mesh in CSR, and sweeps blocks of its rows in place.

#include <cstring>

#include "support/blocks.hpp"

namespace testing {
namespace {

TEST_CASE("Sweeps on CSR match the reference on random meshes and options") {
  for (int seed = 0; seed < seeds(12); ++seed) check_random_csr<Matrix>(seed);
  for (int seed = 100; seed < 100 + seeds(3); ++seed)
    check_random_csr<MatrixOf<Complex, int, std::size_t>>(seed);
}

TEST_CASE("A mesh's blocks of one colour are not coupled, even in one direction") {
  if (!is_host) return;
  Random random(1);
  check_blocks(random_mesh(random, 0, false));
  check_blocks(to_sparse(ksparse::generate_host_matrix("mesh", 40000)));
}

TEMPLATE_TEST_CASE("Fused CG on CSR takes the steps of plain CG", "", double, Complex) {
  if (!is_host) return;
  Random random(2);
  for (const double omega : {1.0, 1.25})
    check_fused_steps<TestType>(random, random_mesh(random, 0, true), omega);
}

TEST_CASE("A mesh with a long row or a scattered numbering takes SELL instead") {
  Random random(3);
  const auto kind_of = [&](const Sparse& a) {
    return check_smoother<Matrix>(random, a, random_free_options(random)).kind();
  };
  Sparse a = random_mesh(random, 0, true);
  a.rows[4000].resize(255, {3999, 1});
  CHECK((kind_of(a) == ksparse::SmootherKind::cluster) == is_host);
  a.rows[4000].push_back({3999, 1});
  CHECK(kind_of(a) == ksparse::SmootherKind::point);
  a.rows[4000].pop_back();
  for (int row = 0; row < 4000; ++row) a.rows[row].push_back({draw(random, 0, a.size() - 1), 1});
  CHECK(kind_of(a) == ksparse::SmootherKind::point);
}

TEST_CASE("On CUDA, a small matrix's sweep from zero permutes the vectors within its two passes") {
  Random random(4);
  const Sparse a = revalued(random, random_graph(random, 2000, 0, 12, 2000), false);
  ksparse::GaussSeidelOptions options;
  options.kind = ksparse::SmootherKind::point;
  options.storage = StorageKind::csr;
  options.omega = 1.25;
  const ksparse::GaussSeidel smoother(Space(), upload(a), options);
  const Vector b = random_vector(random, a.size(), false);
  const auto x = vector_of(Vector(a.size(), 7));
  smoother.apply(Space(), vector_of(b), x);
  const std::vector<int> order = smoother.ordering();
  Vector expected(a.size());
  sweep(a, b, expected, order, options.omega);
  sweep(a, b, expected, {order.rbegin(), order.rend()}, options.omega);
  CHECK(error(download(x), expected) < 1e-12);
  if (is_recording())
    CHECK((events().kernels.count("KokkosSparse::gauss_seidel::permute[in]") == 0) ==
          (!is_host && !is_portable));
}

TEST_CASE("No bit pattern in b or in the matrix hangs a sweep in CSR") {
  double all_set = 0;
  std::memset(&all_set, 0xff, sizeof all_set);
  Random random(5);
  Sparse a = revalued(random, random_mesh(random, 0, true), false);
  for (Entry& entry : a.rows[3000]) entry.value = entry.column == 3000 ? entry.value : all_set;
  ksparse::GaussSeidelOptions options;
  options.storage = StorageKind::csr;
  const ksparse::GaussSeidel smoother(Space(), upload(a), options);
  const auto x = vector_of(Vector(a.size()));
  for (const double given : {all_set, 1.0}) {
    smoother.apply(Space(), vector_of(Vector(a.size(), given)), x);
    CHECK(std::isnan(download(x)[3000].real()));
  }
}

TEST_CASE("Dense levels take CSR, with or without blocks, and match the reference") {
  const int node = GENERATE(5, 6);
  Random random(6);
  Sparse a{150 * node, std::vector<std::vector<Entry>>(std::size_t{150} * node)};
  for (int row = 0; row < a.size(); ++row) {
    for (int column = 0; column < a.cols; ++column) {
      if ((row / node * 7 + column / node * 7) % 11 < 5 || row / node == column / node)
        a.rows[row].push_back({column, 1});
    }
  }
  CHECK(check_smoother<Matrix>(random, a, random_free_options(random)).choice().kind == StorageKind::csr);
  check_fused_steps<double>(random, a, 1);
  const ksparse::SpmvPlan plan(Space(), upload(a = revalued(random, a, false)));
  CHECK(plan.choice().kind == StorageKind::csr);
  CHECK((plan.storage().node_blocks > 0) == (node == 6 && !is_portable));
  check_products<double>(random, plan, a, {ksparse::Mode::normal, ksparse::Mode::transpose});
}

TEST_CASE("CSR counts its entries, and keeps its values through a refused update") {
  Random random(4);
  Sparse a = revalued(random, random_mesh(random, 30, true), false);
  ksparse::GaussSeidel smoother(Space(), upload(a));
  CHECK(smoother.storage().entries() == upload(a).nnz() - a.size());
  const auto b = vector_of(random_vector(random, a.size(), false));
  const auto swept = [&] {
    const auto x = vector_of(Vector(a.size(), nan));
    smoother.apply(Space(), b, x);
    return download(x);
  };
  const Vector before = swept();
  a = revalued(random, a, false);
  for (Entry& entry : a.rows.back()) entry.value = 0;
  CHECK_THROWS_AS(smoother.update_values(Space(), upload(a)), ksparse::DiagonalError);
  CHECK(swept() == before);
}

}  // namespace
}  // namespace testing
