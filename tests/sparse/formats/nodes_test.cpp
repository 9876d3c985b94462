// Matrices of small dense blocks, which CSR keeps with one column for each.

#include "support/blocks.hpp"

namespace testing {
namespace {

using ksparse::Mode;

template <class Kernel>
bool has_nodes(const Kernel& kernel) {
  return kernel.storage().node_blocks > 0 && kernel.choice().kind == StorageKind::csr;
}

TEST_CASE("A plan finds blocks, and multiplies in every mode") {
  for (int seed = 0; seed < 4 + seeds(4); ++seed) {
    const int size = std::array{2, 3, 4, 6}[seed % 4];
    CAPTURE(seed, size);
    Random random(seed);
    Sparse nodes = random_graph(random, draw(random, 1, 300), seed % 3 * 5, seed < 4 ? 6 : 20, 200);
    if (seed % 2 == 1) nodes.rows.insert(nodes.rows.begin(), std::vector<Entry>{});
    Sparse a = in_blocks(random, nodes, size);
    ksparse::SpmvPlan plan(Space(), upload(a));
    CHECK(has_nodes(plan) == !is_portable);
    CHECK(plan.storage().entries() == upload(a).nnz());
    check_products<double>(random, plan, a, {Mode::normal, Mode::transpose});
    plan.update_values(Space(), upload(a = revalued(random, a, false)));
    check_products<double>(random, plan, a, {Mode::normal, Mode::transpose});
  }
}

TEST_CASE("Sweeps on blocks match the reference, in colours and in place") {
  for (int seed = 0; seed < 4 + seeds(12); ++seed) {
    const int size = std::array{2, 3, 4, 6}[seed % 4];
    const bool is_large = seed % 8 < 2;
    CAPTURE(seed, size);
    Random random(seed);
    const Sparse a = in_blocks(
        random,
        is_large ? random_graph(random, draw(random, 4200, 4300), seed % 3 * 5, 3, 100)
                 : random_graph(random, draw(random, 100, 300), seed % 3 * 5, seed % 5 < 2 ? 20 : 6, 300),
        size);
    const auto smoother = check_smoother<Matrix>(random, a, random_free_options(random));
    CHECK(has_nodes(smoother) == !is_portable);
    CHECK(smoother.storage().entries() == upload(a).nnz() - a.size());
    CHECK((smoother.kind() == ksparse::SmootherKind::cluster) == (is_host && is_large));
    if (is_host && is_large && a.cols == a.size()) check_blocks(a);
  }
}

TEST_CASE("Fused CG on blocks takes the steps of plain CG") {
  Random random(1);
  for (const int size : {2, 3, 6})
    check_fused_steps<double>(random, in_blocks(random, random_graph(random, 200, 0, 20, 200), size), 1.25);
  check_fused_steps<double>(random, in_blocks(random, random_graph(random, 4200, 0, 3, 100), 3), 1);
}

TEST_CASE("A matrix that is nearly of blocks is kept by points") {
  Random random(2);
  const Sparse whole = in_blocks(random, random_graph(random, 150, 0, 6, 150), 3);
  const auto is_found = [&](const Sparse& a) {
    const ksparse::SpmvPlan plan(Space(), upload(a));
    check_products<double>(random, plan, a, {Mode::normal});
    CHECK(has_nodes(check_smoother<Matrix>(random, a, random_free_options(random))) == has_nodes(plan));
    return has_nodes(plan);
  };
  CHECK(is_found(whole) == !is_portable);
  Sparse a = whole;
  std::swap(a.rows[301][0], a.rows[301][1]);
  CHECK(!is_found(a));
  a = whole;
  for (int row = 447; row < 450; ++row) a.rows[row].insert(a.rows[row].end(), {{1, 1}, {2, 1}, {3, 1}});
  CHECK(!is_found(a));
}

TEST_CASE("A NaN reaches only the blocks that store its column") {
  Random random(3);
  const Sparse a = in_blocks(random, random_graph(random, 150, 0, 6, 150), 3);
  for (const StorageKind storage : {StorageKind::csr, automatic_storage(StorageKind::sell)}) {
    Vector x(a.cols, 1);
    x[0] = x[200] = nan;
    const auto y = vector_of(Vector(a.size()));
    ksparse::SpmvPlan(Space(), upload(a), {ksparse::SpmvBackend::native, false, storage})
        .apply(Space(), 1, vector_of(x), 0, y);
    const Vector found = download(y);
    const Vector expected = multiply(a, x);
    CHECK(std::equal(found.begin(), found.end(), expected.begin(),
                     [](Number i, Number j) { return std::isnan(i.real()) == std::isnan(j.real()); }));
  }
}

}  // namespace
}  // namespace testing
