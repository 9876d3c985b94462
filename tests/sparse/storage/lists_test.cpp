// On a CPU, the default smoother keeps a well-numbered mesh in lists, and sweeps runs of its rows in place.

#include "support/runs.hpp"

namespace testing {
namespace {

constexpr bool has_lists = !ksparse::detail::is_gpu<Space>;

TEST_CASE("Sweeps on lists match the reference on random meshes and options") {
  for (int seed = 0; seed < 12; ++seed) check_random_lists<Matrix>(seed);
  for (int seed = 100; seed < 103; ++seed) check_random_lists<MatrixOf<Complex, int, std::size_t>>(seed);
}

TEST_CASE("A mesh's runs of one colour are not coupled, even in one direction") {
  if (!has_lists) return;
  Random random(1);
  check_runs(random_mesh(random, 0, false));
  check_runs(to_sparse(ksparse::generate_host_matrix("mesh", 40000)));
}

TEMPLATE_TEST_CASE("Fused CG on lists takes the steps of plain CG", "", double, Complex) {
  if (!has_lists) return;
  Random random(2);
  for (const double omega : {1.0, 1.25})
    check_fused_steps<TestType>(random, random_mesh(random, 0, true), omega);
}

TEST_CASE("A mesh with a long row or a scattered numbering is sliced instead") {
  Random random(3);
  const auto kind_of = [&](const Sparse& a) {
    return check_smoother<Matrix>(random, a, random_free_options(random)).kind();
  };
  Sparse a = random_mesh(random, 0, true);
  a.rows[4000].resize(255, {3999, 1});
  CHECK((kind_of(a) == ksparse::SmootherKind::cluster) == has_lists);
  a.rows[4000].push_back({3999, 1});
  CHECK(kind_of(a) == ksparse::SmootherKind::point);
  a.rows[4000].pop_back();
  for (int row = 0; row < 4000; ++row) a.rows[row].push_back({draw(random, 0, a.size() - 1), 1});
  CHECK(kind_of(a) == ksparse::SmootherKind::point);
}

TEST_CASE("Lists count their entries, and keep their values through a refused update") {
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
