// A plan in SELL: its set-up's memory, and the ways in which a CPU sums irregular rows.

#include "support/device.hpp"
#include "support/events.hpp"

namespace testing {
namespace {

ksparse::SpmvPlan<Matrix> sell_plan(const Matrix& a) {
  ksparse::SpmvOptions options;
  options.storage = StorageKind::sell;
  return {Space(), a, options};
}

TEST_CASE("A CPU builds a plan's slices in the room for its values") {
  if (!is_host || !is_recording()) return;
  const auto a = ksparse::generate_matrix<Matrix>("mesh", 20000);
  const auto plan = sell_plan(a);
  CHECK(plan.storage().narrow_columns == a.nnz());
  CHECK(events().bytes["KokkosSparse::sell::staged"] < a.nnz() / 8U);
  CHECK(events().bytes["KokkosSparse::sell::values"] < 1.02 * sizeof(double) * a.nnz());
}

TEST_CASE("Vectors that share the loads of irregular rows get their own sums, and share no NaN") {
  if (is_portable) return;
  const ksparse::HostMatrix host = ksparse::generate_host_matrix("mesh", 1001);
  const Sparse a = to_sparse(host);
  const auto plan = sell_plan(ksparse::to_matrix<Matrix>(host));
  REQUIRE(plan.storage().narrow_columns == plan.storage().entries());
  Random random(1);
  auto x = random_columns(random, a.cols, GENERATE(4, 7, 13), false);
  x[1][0] = nan;  // the column that a CPU loads past the end of a slice
  const auto y = upload_columns<Vectors<double>>(x);
  plan.apply(Space(), 1, upload_columns<Vectors<double>>(x), 0, y);
  for (int j = 0; j < static_cast<int>(x.size()); ++j) {
    const Vector expected = multiply(a, x[j]);
    const Vector found = download(y, j);
    int wrong = 0;
    for (int i = 0; i < a.size(); ++i)
      wrong += std::isnan(expected[i].real()) ? !std::isnan(found[i].real())
                                              : !(std::abs(found[i] - expected[i]) < 1e-11);
    CAPTURE(j);
    CHECK(wrong == 0);
  }
}

TEST_CASE("A CPU prefetches an x that is long and read at far columns") {
  if (!is_host) return;
  const int cols = GENERATE(1 << 20, (1 << 20) + 1);
  Random random(1);
  Sparse a{cols, std::vector<std::vector<Entry>>(200)};
  for (auto& row : a.rows) {
    for (int k = draw(random, 0, 20); k > 0; --k) row.push_back({draw(random, 0, cols - 1), 1.0 * k});
  }
  const Matrix matrix = upload(a);
  const ksparse::detail::Region region("KokkosSparse::spmv::setup[ETI]");
  const ksparse::detail::Pattern pattern{a.size(), cols, matrix.nnz(),
                                         ksparse::detail::Indices(matrix.graph.row_map.data()),
                                         ksparse::detail::Indices(matrix.graph.entries.data())};
  CHECK(
      ksparse::detail::SellProduct<double, Device>(Space(), pattern, 20).matrix.for_kernels().prefetches_x ==
      (cols > 1 << 20));
  const Vector x = random_vector(random, cols, false);
  const auto y = vector_of(Vector(a.size()));
  sell_plan(matrix).apply(Space(), 1, vector_of(x), 0, y);
  CHECK(error(download(y), multiply(a, x)) < 1e-12);
}

}  // namespace
}  // namespace testing
