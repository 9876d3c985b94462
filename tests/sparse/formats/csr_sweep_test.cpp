// On a CPU, the default smoother keeps a well-numbered mesh in CSR, and sweeps blocks of its rows in place.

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
