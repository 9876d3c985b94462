#include "support/device.hpp"

namespace testing {
namespace {

TEST_CASE("Grids keep shared offsets, in fewer bytes than CSR, at even and odd sizes") {
  if (is_portable) return;
  for (const std::string name : {"stencil7", "stencil27", "elastic"}) {
    for (const int side : {32, 33}) {
      CAPTURE(name, side);
      const auto a = ksparse::generate_matrix<Matrix>(name, side);
      const double csr_bytes = 12.0 * a.nnz() + 4.0 * a.numRows();
      const ksparse::SpmvPlan plan(Space(), a);
      CHECK(plan.storage().entries() == a.nnz());
      CHECK(plan.storage().shared_offsets > 0.9 * a.nnz());
      CHECK(plan.bytes() < csr_bytes);
      const ksparse::GaussSeidel smoother(Space(), a);
      CHECK(smoother.storage().entries() == a.nnz() - a.numRows());
      CHECK(smoother.storage().shared_offsets + smoother.storage().node_blocks >
            0.8 * smoother.storage().entries());
      CHECK(smoother.bytes() < csr_bytes);
    }
  }
}

TEST_CASE("Irregular matrices take narrow columns and long rows, in little more than CSR") {
  for (const std::string name : {"mesh", "powerlaw"}) {
    const auto a = ksparse::generate_matrix<Matrix>(name, 100000);
    const ksparse::SpmvPlan plan(Space(), a);
    if (!is_portable) CHECK((name == "mesh" ? plan.storage().narrow_columns : plan.storage().long_rows) > 0);
    CHECK(plan.bytes() < 1.4 * 12 * a.nnz());
    CHECK(ksparse::GaussSeidel(Space(), a).bytes() < 1.4 * 12 * a.nnz());
  }
}

Matrix raw(int cols, const std::vector<std::int64_t>& offsets, const std::vector<int>& columns) {
  Matrix a = upload(Sparse{cols, {std::vector<Entry>(columns.size(), {0, 1})}});
  a = Matrix("KokkosSparse::Test::raw", cols, a.values,
             Matrix::staticcrsgraph_type(
                 ksparse::detail::to_device<Device>("KokkosSparse::Test::columns", Space(), columns),
                 ksparse::detail::to_device<Device>("KokkosSparse::Test::offsets", Space(),
                                                    std::vector<int>(offsets.begin(), offsets.end()))));
  return a;
}

TEST_CASE("Invalid CSR is refused with its row") {
  const auto check = [](const Matrix& a, const char* text) {
    CHECK_REFUSED(ksparse::SpmvPlan(Space(), a), text);
    CHECK_REFUSED(ksparse::GaussSeidel(Space(), a), text);
  };
  check(raw(3, {0, 2, 1, 3}, {0, 1, 2}), "a, row 1: expected offsets that start at 0 and never fall");
  check(raw(3, {1, 2, 3, 3}, {0, 1, 2}), "a, row 0");
  check(raw(3, {0, 1, 2, 9}, {0, 1, 2}), "a, row 2");
  check(raw(3, {0, 1, 2, 3}, {0, 3, 2}), "a, row 1: expected columns from 0 to 2, given 3");
  check(raw(3, {0, 1, 2, 3}, {0, 1, -1}), "a, row 2: expected columns from 0 to 2, given -1");
}

TEST_CASE("Another pattern is refused, and the old values stay") {
  const Matrix a = upload(dense({{2, 1}, {0, 2}}));
  ksparse::SpmvPlan plan(Space(), a);
  ksparse::GaussSeidel smoother(Space(), a);
  const Matrix moved = upload(dense({{4, 0}, {1, 4}}));
  CHECK_REFUSED(plan.update_values(Space(), moved), "entries in other places");
  CHECK_REFUSED(smoother.update_values(Space(), moved), "entries in other places");
  CHECK_REFUSED(plan.update_values(Space(), upload(dense({{1}}))), "2 x 2 with 3 entries, given 1 x 1");
  CHECK_REFUSED(smoother.update_values(Space(), upload({2, {{{0, 1}, {1, 1}}, {{1, 0}}}})),
                "the first is row 1");
  const auto y = vector_of({0, 0});
  plan.apply(Space(), 1, vector_of({1, 1}), 0, y);
  CHECK(download(y) == Vector{3, 2});
  smoother.apply(Space(), vector_of({3, 2}), y);
  CHECK(download(y) == Vector{1, 1});
}

TEST_CASE("The caller's arrays are wrapped without a copy, and a plan outlives them") {
  Matrix a = upload(dense({{2, 1}, {1, 2}}));
  const auto by_views = ksparse::wrap_csr(2, a.graph.row_map, a.graph.entries, a.values);
  const auto by_pointers =
      ksparse::wrap_csr(2, 2, 4, a.graph.row_map.data(), a.graph.entries.data(), a.values.data());
  CHECK(by_views.values.data() == a.values.data());
  CHECK(by_pointers.graph.entries.data() == a.graph.entries.data());
  const ksparse::SpmvPlan plan(Space(), by_views);
  const ksparse::GaussSeidel smoother(Space(), by_pointers);
  Kokkos::deep_copy(a.values, nan);
  a = Matrix();
  const auto x = vector_of({0, 0});
  CHECK(ksparse::cg(Space(), plan, smoother, vector_of({4, 5}), x).converged());
  CHECK(error(download(x), {1, 2}) < 1e-8);
  CHECK_REFUSED(ksparse::wrap_csr(2, 2, 4, static_cast<int*>(nullptr), static_cast<int*>(nullptr),
                                  static_cast<double*>(nullptr)),
                "a null pointer");
}

TEST_CASE("Plans and smoothers move, and an empty one refuses work") {
  const Matrix a = upload(dense({{2}}));
  std::vector<ksparse::SpmvPlan<Matrix>> plans;
  std::vector<ksparse::GaussSeidel<Matrix>> smoothers(1);
  for (int level = 0; level < 5; ++level) {
    plans.emplace_back(Space(), a);
    smoothers.emplace_back(Space(), a);
  }
  const auto y = vector_of({0});
  plans[0].apply(Space(), 1, vector_of({3}), 0, y);
  CHECK(download(y) == Vector{6});
  smoothers[1].apply(Space(), vector_of({3}), y);
  CHECK(download(y) == Vector{1.5});
  CHECK_REFUSED(smoothers[0].apply(Space(), vector_of({3}), y), "empty or was moved from");
}

/// A preconditioner that asks for more memory than any machine has.
struct Insatiable {
  template <class R, class Z>
  void apply(const Space& space, const R&, const Z&) const {
    ksparse::detail::uninitialised<Kokkos::View<double*, Device>>("KokkosSparse::Test::huge", space,
                                                                  1LL << 45);
  }
};

TEST_CASE("Running out of memory is a clear error that leaves the caller's vectors whole") {
  const Matrix a = upload(laplacian(100, 2));
  const auto b = vector_of(Vector(10000, 1));
  const auto x = vector_of(Vector(10000, 7));
  const ksparse::SpmvPlan plan(Space(), a);
  CHECK_REFUSED(ksparse::gmres(Space(), plan, Insatiable(), b, x), "memory: KokkosSparse::Test::huge needs");
  CHECK((download(x) == Vector(10000, 7)));
  CHECK(ksparse::cg(Space(), plan, ksparse::NoPreconditioner(), b, x).converged());
}

TEST_CASE("Generators refuse what they cannot make") {
  CHECK_REFUSED(ksparse::generate_matrix<Matrix>("torus", 4), "expected stencil7, stencil27");
  CHECK_REFUSED(ksparse::generate_matrix<Matrix>("mesh", 0), "size: expected 1 or more");
  CHECK_REFUSED(ksparse::generate_matrix<Matrix>("stencil7", 2000), "at most 2147483647 rows");
  CHECK_REFUSED(ksparse::generate_matrix<Matrix>("stencil27", 500), "at most 2147483647 entries");
}

TEST_CASE("Generated matrices are symmetric and barely dominant, with the stated density") {
  for (const auto& [name, size, length] : {std::tuple("stencil7", 20, 6.7),
                                           {"stencil27", 20, 24.4},
                                           {"elastic", 10, 65.9},
                                           {"mesh", 20000, 19.6},
                                           {"powerlaw", 20000, 16.9}}) {
    CAPTURE(name);
    const ksparse::HostMatrix host = ksparse::generate_host_matrix(name, size);
    const Sparse a = to_sparse(host);
    Random random(1);
    const Vector x = random_vector(random, a.cols, false);
    CHECK(1.0 * host.entries() / host.rows == Approx(length).epsilon(0.03));
    CHECK(error(multiply(a, x), multiply(transposed(a), x)) == 0);
    CHECK(multiply(a, Vector(a.cols, 1))[5].real() == Approx(a.at(5, 5).real() * 0.0001 / 1.0001));
  }
}

}  // namespace
}  // namespace testing
