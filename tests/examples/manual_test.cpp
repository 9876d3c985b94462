// The C++ that the manual quotes, with what it must give. test_manual.py holds the two together.

#include <ksparse/ksparse.hpp>

#include <iostream>

#include "support/catch.hpp"

namespace {

using Matrix = KokkosSparse::CrsMatrix<double, int, ksparse::DefaultDevice, void, int>;
using Vector = Kokkos::View<double*, ksparse::DefaultDevice>;
using Values = std::vector<double>;

Vector vector_of(const Values& values) {
  return ksparse::to_vectors<Vector>({static_cast<std::int64_t>(values.size()), 1, false, values});
}

Values values_of(const Vector& vector) { return ksparse::to_host_array(vector).values; }

Matrix two_by_two(const Values& values) {
  return ksparse::to_matrix<Matrix>({2, 2, false, {0, 2, 4}, {0, 1, 0, 1}, {}, values});
}

/// [2 1; 1 2] x = (4, 5), whose answer is (1, 2).
struct System {
  Kokkos::DefaultExecutionSpace space;
  Matrix a = two_by_two({2, 1, 1, 2});
  Vector b = vector_of({4, 5});
  Vector x = vector_of({0, 0});
  Vector y = vector_of({0, 0});
  Vector r = vector_of({0, 0});
};

TEST_CASE_METHOD(System, "the manual's products") {
  const double alpha = 2, beta = 1;
  x = vector_of({1, 0});
  a = two_by_two({1, 2, 0, 3});
  const Matrix changed = two_by_two({1, 1, 1, 1});

  ksparse::spmv(space, alpha, a, x, beta, y);  // once, on the CSR arrays as they stand

  ksparse::SpmvPlan plan(space, a);  // analysed once, for many products
  plan.apply(space, alpha, x, beta, y);
  plan.apply(space, alpha, x, beta, y, ksparse::Mode::transpose);
  plan.update_values(space, changed);  // the same pattern

  CHECK(values_of(y) == Values{6, 4});
  plan.apply(space, 1, x, 0, y);
  CHECK(values_of(y) == Values{1, 1});
}

TEST_CASE_METHOD(System, "the manual's sweeps") {
  ksparse::GaussSeidelOptions options;
  options.kind = ksparse::SmootherKind::sequential;
  ksparse::GaussSeidel smoother(space, a, options);
  smoother.apply(space, b, x);  // one symmetric sweep from zero

  ksparse::SweepOptions again;
  again.direction = ksparse::Direction::forward;
  again.sweeps = 2;
  again.guess = ksparse::Guess::given;
  smoother.apply_with_residual(space, b, x, r, again);  // and r = b - A x

  CHECK(values_of(x) == Values{1.0625, 1.96875});
  CHECK(values_of(r) == Values{-0.09375, 0});
}

TEST_CASE_METHOD(System, "the manual's solve") {
  const ksparse::SpmvPlan plan(space, a);
  const ksparse::GaussSeidel smoother(space, a);
  std::vector<double> history;

  ksparse::SolveOptions options;
  options.tolerance = 1e-10;
  options.on_iteration = [&](int /*iteration*/, double residual) { history.push_back(residual); };
  const ksparse::SolveReport report = ksparse::gmres(space, plan, smoother, b, x, options);
  if (!report.converged()) std::cerr << report.message << '\n';

  CHECK(history.size() == 2);
  CHECK(values_of(x)[1] == Approx(2).epsilon(1e-9));
}

TEST_CASE_METHOD(System, "the manual's wrapped arrays") {
  const auto row_offsets = a.graph.row_map;
  const auto columns = a.graph.entries;
  const auto values = a.values;
  const int rows = 2, cols = 2, entries = 4;

  const auto from_views = ksparse::wrap_csr(cols, row_offsets, columns, values);
  const auto from_pointers =
      ksparse::wrap_csr(rows, cols, entries, row_offsets.data(), columns.data(), values.data());

  ksparse::spmv(space, 1, from_views, b, 0, y);
  ksparse::spmv(space, 1, from_pointers, b, 1, y);
  CHECK(values_of(y) == Values{26, 28});
}

TEST_CASE_METHOD(System, "the manual's overlapped halo exchange") {
  a = ksparse::to_matrix<Matrix>({2, 3, false, {0, 2, 5}, {0, 1, 0, 1, 2}, {}, {2, 1, 1, 2, 1}});
  x = vector_of({0, 0, NAN});
  const std::vector<int> interior_rows{0}, boundary_rows{1};
  const auto start_exchange = [](const Vector&) {};
  const auto finish_exchange = [](const Vector& all) { Kokkos::deep_copy(Kokkos::subview(all, 2), 2.0); };

  ksparse::GaussSeidelOptions inside, outside;
  inside.rows = interior_rows;
  outside.rows = boundary_rows;
  const ksparse::GaussSeidel interior(space, a, inside), boundary(space, a, outside);

  ksparse::SweepOptions forward;
  forward.direction = ksparse::Direction::forward;
  forward.guess = ksparse::Guess::given;
  start_exchange(x);
  interior.apply(space, b, x, forward);
  finish_exchange(x);
  boundary.apply(space, b, x, forward);

  CHECK(values_of(x) == Values{2, 0.5, 2});
}

TEST_CASE_METHOD(System, "the manual's port from Kokkos Kernels") {
  const double omega = 0.5;

  ksparse::GaussSeidelOptions options;  // create_gs_handle
  options.kind = ksparse::SmootherKind::point;
  ksparse::GaussSeidel smoother(space, a, options);  // gauss_seidel_symbolic and gauss_seidel_numeric
  smoother.update_values(space, a);                  // gauss_seidel_numeric again

  ksparse::SweepOptions sweep;
  sweep.direction = ksparse::Direction::forward;
  sweep.omega = omega;
  smoother.apply(space, b, x, sweep);  // forward_sweep_gauss_seidel_apply, from zero

  CHECK(values_of(x) == (smoother.ordering()[0] == 0 ? Values{1, 1} : Values{0.6875, 1.25}));
}

TEST_CASE_METHOD(System, "the manual's files") {
  ksparse::write_matrix("a.mtx.gz", a);
  ksparse::write_vectors("b.mtx", b);

  const auto matrix = ksparse::read_matrix<Matrix>("a.mtx.gz");  // <ksparse/io/matrix_io.hpp>
  const auto rhs = ksparse::read_vectors<Vector>("b.mtx");

  const ksparse::HostMatrix on_host = ksparse::read_host_matrix("a.mtx.gz");  // <ksparse/io/files.hpp>
  ksparse::write_host_array("copy.mtx", ksparse::read_host_array("b.mtx"));

  CHECK(values_of(matrix.values) == on_host.values);
  CHECK(on_host.values == Values{2, 1, 1, 2});
  CHECK(ksparse::read_host_array("copy.mtx").values == values_of(rhs));
}

TEST_CASE_METHOD(System, "the manual's bill and report") {
  std::ostringstream out;

  ksparse::print_configuration(out);  // pass true as well for the details
  const std::vector<ksparse::ConfigurationEntry> entries = ksparse::configuration();
  const std::string json = ksparse::configuration_json();

  CHECK(json.find(entries.front().value) != std::string::npos);
  CHECK(out.str().find(entries.front().value) != std::string::npos);

  try {
    ksparse::spmv(space, 1.0, a, x, 0.0, x);
  } catch (const ksparse::Error& error) {
    out << error.report();
  }

  CHECK(out.str().find("KokkosSparse::spmv[ETI]") != std::string::npos);
}

}  // namespace
