#include "support/device.hpp"

#ifdef KSPARSE_HAVE_BSR_MATRIX
#include <KokkosSparse_BsrMatrix.hpp>

namespace testing {
namespace {

TEST_CASE("A BsrMatrix multiplies and sweeps by its own blocks") {
  constexpr int size = 3;
  const Space space;
  Random random(5);
  const Sparse nodes = laplacian(9, 2);
  const Matrix pattern = upload(nodes);
  Sparse a{nodes.cols * size, std::vector<std::vector<Entry>>(nodes.rows.size() * size)};
  const auto draw_blocks = [&] {
    Vector values;
    for (auto& row : a.rows) row.clear();
    for (int node = 0; node < nodes.size(); ++node) {
      for (const Entry& block : nodes.rows[node]) {
        for (int k = 0; k < size * size; ++k) {
          const int row = node * size + k / size;
          const int column = block.column * size + k % size;
          values.emplace_back(row == column ? 20 : draw(random, -8, 8) / 8.0);
          a.rows[row].push_back({column, values.back()});
        }
      }
    }
    using Blocks = KokkosSparse::Experimental::BsrMatrix<double, int, Device, void, int>;
    return Blocks("KokkosSparse::Test::blocks", nodes.cols, vector_of(values), pattern.graph, size);
  };

  const auto first = draw_blocks();
  ksparse::SpmvPlan plan(space, first);
  ksparse::GaussSeidel smoother(space, first);
  const Vector b = random_vector(random, a.size(), false);
  const auto x = vector_of(b);
  for (int round = 0; round < 2; ++round) {
    plan.apply(space, 1, vector_of(b), 0, x);
    CHECK(error(download(x), multiply(a, b)) < 1e-13);
    smoother.apply(space, vector_of(b), x, {ksparse::Direction::forward, 1, ksparse::Guess::zero, {}});
    Vector expected(b.size());
    sweep(a, b, expected, smoother.ordering(), 1, size);
    CHECK(error(download(x), expected) < 1e-13);

    const auto next = draw_blocks();
    plan.update_values(space, next);
    smoother.update_values(space, next);
  }
}

}  // namespace
}  // namespace testing
#endif
