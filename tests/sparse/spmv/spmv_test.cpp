#include "support/events.hpp"
#include "support/properties.hpp"

namespace testing {
namespace {

using ksparse::Mode;

const Sparse m = dense({{1, 2}, {0, 3}});
const Number i(0, 1);

/// The product, which the one-off call and a plan must agree on.
template <class Scalar = double>
Vector product(const Sparse& a, const Vector& x, const Vector& y, double alpha = 1, double beta = 0,
               Mode mode = Mode::normal) {
  const auto matrix = upload<MatrixOf<Scalar>>(a);
  const auto one_off = vector_of<Scalar>(y);
  const auto planned = vector_of<Scalar>(y);
  ksparse::spmv(Space(), alpha, matrix, vector_of<Scalar>(x), beta, one_off, mode);
  ksparse::SpmvPlan(Space(), matrix).apply(Space(), alpha, vector_of<Scalar>(x), beta, planned, mode);
  CHECK(error(download(one_off), download(planned)) < 1e-14);
  return download(planned);
}

TEST_CASE("A zero beta leaves y unread") {
  CHECK(product(m, {1, 1}, {nan, nan}) == Vector{3, 3});
  CHECK(product(m, {1, 1}, {nan, nan}, 1, 0, Mode::transpose) == Vector{1, 5});
}

TEST_CASE("A zero alpha leaves x unread") { CHECK(product(m, {nan, nan}, {1, 2}, 0, 2) == Vector{2, 4}); }

TEST_CASE("Alpha and beta scale their terms") {
  for (const double alpha : {0.0, 1.0, -1.0, 2.5}) {
    for (const double beta : {0.0, 1.0, -1.0, 2.5}) {
      CHECK(product(m, {1, 1}, {1, 2}, alpha, beta) == Vector{3 * alpha + beta, 3 * alpha + 2 * beta});
      CHECK(product(m, {1, 1}, {1, 2}, alpha, beta, Mode::transpose) ==
            Vector{alpha + beta, 5 * alpha + 2 * beta});
    }
  }
}

TEST_CASE("The four modes differ on a complex matrix") {
  const Sparse a = dense({{i, 2}});
  CHECK(product<Complex>(a, {1, 1}, {0}) == Vector{2.0 + i});
  CHECK(product<Complex>(a, {1, 1}, {0}, 1, 0, Mode::conjugate) == Vector{2.0 - i});
  CHECK(product<Complex>(a, {1}, {0, 0}, 1, 0, Mode::transpose) == Vector{i, 2});
  CHECK(product<Complex>(a, {1}, {0, 0}, 1, 0, Mode::conjugate_transpose) == Vector{-i, 2});
}

TEST_CASE("Empty matrices only scale y") {
  CHECK(product({0, {}}, {}, {}, 1, 3).empty());
  CHECK(product({4, {}}, {1, 1, 1, 1}, {}, 1, 3).empty());
  CHECK(product({2, {}}, {}, {1, 2}, 1, 3, Mode::transpose) == Vector{3, 6});
  CHECK(product({0, {{}, {}}}, {}, {1, 2}, 1, 3) == Vector{3, 6});
  CHECK(product({2, {{}, {}}}, {1, 1}, {1, 2}, 1, 3) == Vector{3, 6});
  CHECK(ksparse::SpmvPlan(Space(), Matrix(), ksparse::SpmvOptions{{}, true}).rows() == 0);
}

TEST_CASE("Vectors that overlap or do not fit are refused before y is written") {
  const Matrix a = upload(m);
  const ksparse::SpmvPlan plan(Space(), a);
  const auto both = vector_of({1, 2, 3});
  const auto x = Kokkos::subview(both, std::pair(0, 2));
  const auto y = Kokkos::subview(both, std::pair(1, 3));
  CHECK_REFUSED(ksparse::spmv(Space(), 1, a, x, 0, x), "ksparse::spmv: x and y: expected separate memory");
  CHECK_REFUSED(plan.apply(Space(), 1, x, 0, y), "x and y");
  CHECK_REFUSED(plan.apply(Space(), 1, vector_of({1, 1}), 0, both),
                "SpmvPlan::apply: y: expected 2 x 1, given 3 x 1");
  CHECK_REFUSED(ksparse::spmv(Space(), 1, a, vector_of({1}), 0, y), "x: expected 2 x 1, given 1 x 1");
  CHECK(download(both) == Vector{1, 2, 3});
}

TEMPLATE_TEST_CASE("Columns of one wider array serve as x and y", "", Kokkos::LayoutLeft,
                   Kokkos::LayoutRight) {
  const Matrix a = upload(dense({{1, 2, 0}, {0, 3, 0}, {1, 0, 1}}));
  const auto wide = upload_columns<Kokkos::View<double**, TestType, Device>>(
      {{7, 7, 7}, {1, 1, 1}, {0, 0, 0}, {0, 0, 0}, {9, 9, 9}});
  const auto column = [&](int j) { return Kokkos::subview(wide, Kokkos::ALL, j); };
  ksparse::spmv(Space(), 1, a, column(1), 0, column(2));
  ksparse::SpmvPlan(Space(), a).apply(Space(), 1, column(1), 0, column(3));
  const std::vector<Vector> expected{{7, 7, 7}, {1, 1, 1}, {3, 3, 2}, {3, 3, 2}, {9, 9, 9}};
  for (int j = 0; j < 5; ++j) CHECK(download(wide, j) == expected[j]);
}

TEST_CASE("A NaN in x reaches only the rows that store its column") {
  for (const char* name : {"stencil27", "elastic", "mesh"}) {
    const Sparse a = to_sparse(ksparse::generate_host_matrix(name, name == std::string("mesh") ? 2000 : 12));
    for (const int column : {0, 11, 12, 700, a.cols - 1}) {
      Vector x(a.cols, 1);
      x[column] = nan;
      const Vector expected = multiply(a, x);
      const auto y = vector_of(x);
      const auto z = vector_of(x);
      ksparse::SpmvPlan(Space(), upload(a)).apply(Space(), 1, vector_of(x), 0, y);
      ksparse::spmv(Space(), 1, upload(a), vector_of(x), 0, z);
      const auto same_nans = [](Number one, Number other) {
        return std::isnan(one.real()) == std::isnan(other.real());
      };
      CHECK(std::equal(expected.begin(), expected.end(), download(y).begin(), same_nans));
      CHECK(std::equal(expected.begin(), expected.end(), download(z).begin(), same_nans));
    }
  }
}

TEST_CASE("An identity with a full first row is right") {
  constexpr int size = 1000000;
  Sparse a{size, std::vector<std::vector<Entry>>(size)};
  for (int k = 0; k < size; ++k) {
    a.rows[0].push_back({k, 1});
    if (k > 0) a.rows[k] = {{k, 1}};
  }
  Vector expected(size, 1);
  expected[0] = size;
  CHECK((product(a, Vector(size, 1), Vector(size)) == expected));
}

TEST_CASE("A planned transposed product gives the same bits each time") {
  Sparse a{1, {}};
  for (int k = 0; k < 40000; ++k) a.rows.push_back({{0, k % 2 == 1 ? 1 : k % 4 == 0 ? 1e16 : -1e16}});
  const auto x = vector_of(Vector(a.size(), 1));
  std::set<double> results;
  for (int set_up = 0; set_up < 5; ++set_up) {
    const ksparse::SpmvPlan plan(Space(), upload(a));
    for (int repeat = 0; repeat < 10; ++repeat) {
      const auto y = vector_of({0});
      plan.apply(Space(), 1, x, 0, y, Mode::transpose);
      results.insert(download(y)[0].real());
    }
  }
  CHECK(results.size() == 1);
}

TEST_CASE("A plan set up on symmetric constant values takes distinct ones") {
  Random random(1);
  const Sparse constant = laplacian(40, 2);
  const Sparse distinct = revalued(random, constant, false);
  const Vector x = random_vector(random, constant.cols, false);
  ksparse::SpmvPlan plan(Space(), upload(constant), ksparse::SpmvOptions{ksparse::SpmvBackend::native, true});
  plan.update_values(Space(), upload(distinct));
  const auto y = vector_of(x);
  plan.apply(Space(), 1, vector_of(x), 0, y);
  CHECK(error(download(y), multiply(distinct, x)) < 1e-14);
  plan.apply(Space(), 1, vector_of(x), 0, y, Mode::transpose);
  CHECK(error(download(y), multiply(transposed(distinct), x)) < 1e-14);
}

TEST_CASE("Products match the reference on random shapes") {
  for (int seed = 0; seed < seeds(40); ++seed) check_random_product<Matrix>(seed);
  for (int seed = 100; seed < 115; ++seed) check_random_product<MatrixOf<Complex, int, std::size_t>>(seed);
}

TEST_CASE("Products say what ran") {
  if (!is_recording()) return;
  product(m, {1, 1}, {0, 0}, 1, 0, Mode::transpose);
  CHECK(events().regions.count("KokkosSparse::spmv[ETI]") == 2);
  CHECK(events().regions.count("KokkosSparse::spmv::setup[ETI]") == 1);
  CHECK(events().kernels.count("KokkosSparse::spmv::csr[T]") == 1);
  CHECK(events().kernels.count("KokkosSparse::spmv::sliced[T]") == 1);
}

}  // namespace
}  // namespace testing
