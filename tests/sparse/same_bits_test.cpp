// same_bits.cmake runs this with several numbers of threads, and compares the digests that it prints.

#include <iostream>

#include "support/device.hpp"

namespace testing {
namespace {

template <class T>
std::string bytes_of(const std::vector<T>& values) {
  return {reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T)};
}

/// The order, a sweep, products and a few steps of CG.
std::size_t digest(const Matrix& a, ksparse::SmootherKind kind) {
  const Space space;
  Random random(3);
  const auto b = vector_of(random_vector(random, a.numRows(), false));
  const auto x = vector_of(Vector(a.numRows()));
  ksparse::GaussSeidelOptions options;
  options.kind = kind;
  const ksparse::GaussSeidel smoother(space, a, options);
  const ksparse::SpmvPlan plan(space, a);
  std::string all = bytes_of(smoother.ordering());
  const auto keep = [&] { all += bytes_of(ksparse::to_host_array(x).values); };
  smoother.apply(space, b, x);
  keep();
  ksparse::SolveOptions few;
  few.max_iterations = 3;
  ksparse::cg(space, plan, smoother, b, x, few);
  keep();
  plan.apply(space, 1, b, 1, x, ksparse::Mode::transpose);
  ksparse::spmv(space, 1, a, b, 1, x);
  keep();
  return std::hash<std::string>()(all);
}

TEST_CASE("Orders and answers have the same bits each time", "[.same_bits]") {
  const std::pair<Matrix, int> cases[] = {
      {upload(laplacian(100, 2)), seeds(20)},
      {ksparse::generate_matrix<Matrix>("elastic", 12), seeds(2)},
      {ksparse::generate_matrix<Matrix>("mesh", seeds(40000)), seeds(2)},
      {ksparse::generate_matrix<Matrix>("powerlaw", seeds(70000)), seeds(2)}};
  for (const auto& [a, runs] : cases) {
    for (const auto kind :
         {ksparse::SmootherKind::automatic, ksparse::SmootherKind::point, ksparse::SmootherKind::cluster}) {
      const std::size_t first = digest(a, kind);
      for (int run = 1; run < runs; ++run) REQUIRE(digest(a, kind) == first);
      std::cout << "digest " << first << '\n';
    }
  }
}

}  // namespace
}  // namespace testing
