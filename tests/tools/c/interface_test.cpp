// The C interface against the sequential reference, with its arrays on the host and on the device.

#include <ksparse/ksparse.h>

#include "support/device.hpp"
#include "support/events.hpp"

#include <thread>

namespace testing {
namespace {

/// An array in the caller's memory of one kind. C aligns complex numbers to 8 bytes, and Kokkos to 16.
class CallersArray {
 public:
  template <class T>
  CallersArray(const std::vector<T>& values, int memory, int misalignment = 0)
      : host_(misalignment + values.size() * sizeof(T)), start_(misalignment), memory_(memory) {
    std::copy_n(reinterpret_cast<const char*>(values.data()), values.size() * sizeof(T),
                host_.data() + start_);
    device_ = ksparse::detail::to_device<Device>("KokkosSparse::Test::array", Space(), host_);
  }

  char* data() { return (memory_ == KSPARSE_HOST ? host_.data() : device_.data()) + start_; }

  std::vector<double> doubles() {
    if (memory_ == KSPARSE_DEVICE) host_ = ksparse::detail::to_host(Space(), device_);
    std::vector<double> values((host_.size() - start_) / sizeof(double));
    std::copy(host_.begin() + start_, host_.end(), reinterpret_cast<char*>(values.data()));
    return values;
  }

 private:
  std::vector<char> host_;
  Kokkos::View<char*, Device> device_;
  int start_;
  int memory_;
};

struct Form {
  int base = 0;
  int offset_type = KSPARSE_INT32;
  int scalar = KSPARSE_REAL;
  int memory = KSPARSE_HOST;
  int misalignment = 0;

  bool is_complex() const { return scalar == KSPARSE_COMPLEX; }
  void append(std::vector<double>& parts, Number value) const {
    parts.push_back(value.real());
    if (is_complex()) parts.push_back(value.imag());
  }
};

Form form_of(int bits) {
  return {bits & 1, (bits >> 1) & 1, (bits >> 2) & 1, (bits >> 3) & 1, (bits >> 4) * 8};
}

struct CallersMatrix {
  explicit CallersMatrix(const Sparse& a, const Form& form = {}) {
    std::vector<std::int64_t> offsets{form.base};
    std::vector<std::int32_t> columns;
    std::vector<double> values;
    for (const auto& row : a.rows) {
      for (const Entry& entry : row) {
        columns.push_back(entry.column + form.base);
        form.append(values, entry.value);
      }
      offsets.push_back(static_cast<std::int64_t>(columns.size()) + form.base);
    }
    arrays = {form.offset_type == KSPARSE_INT64
                  ? CallersArray(offsets, form.memory)
                  : CallersArray(std::vector<std::int32_t>(offsets.begin(), offsets.end()), form.memory),
              CallersArray(columns, form.memory), CallersArray(values, form.memory, form.misalignment)};
    csr = {a.size(),
           a.cols,
           static_cast<std::int64_t>(columns.size()),
           arrays[0].data(),
           reinterpret_cast<std::int32_t*>(arrays[1].data()),
           arrays[2].data(),
           form.base,
           form.offset_type,
           form.scalar,
           form.memory};
  }

  const ksparse_csr* get() const { return &csr; }

  std::vector<CallersArray> arrays;
  ksparse_csr csr{};
};

/// Columns with a gap of one scalar after each, which no call may write.
class CallersVectors {
 public:
  explicit CallersVectors(const std::vector<Vector>& columns, const Form& form = {})
      : form_(form), array_(parts_of(columns, form), form.memory, form.misalignment) {
    const auto rows = static_cast<std::int64_t>(columns[0].size());
    described = {array_.data(), rows,        static_cast<std::int64_t>(columns.size()),
                 rows + 1,      form.scalar, form.memory};
  }

  Vector column(int j) {
    const std::vector<double> parts = array_.doubles();
    Vector values;
    for (std::int64_t k = j * described.stride; k < (j + 1) * described.stride; ++k)
      values.push_back(form_.is_complex() ? Number(parts[2 * k], parts[2 * k + 1]) : parts[k]);
    CHECK(values.back() == gap);
    values.pop_back();
    return values;
  }

  ksparse_vectors described{};

 private:
  static constexpr Number gap = 77;

  static std::vector<double> parts_of(const std::vector<Vector>& columns, const Form& form) {
    std::vector<double> parts;
    for (const Vector& column : columns) {
      for (const Number& value : column) form.append(parts, value);
      form.append(parts, gap);
    }
    return parts;
  }

  Form form_;
  CallersArray array_;
};

struct Handles {
  ksparse_plan* plan = nullptr;
  ksparse_preconditioner* preconditioner = nullptr;

  ~Handles() {
    ksparse_plan_destroy(&plan);
    ksparse_preconditioner_destroy(&preconditioner);
  }
};

#define CHECK_CODE(call, expected, text)                                   \
  do {                                                                     \
    const int code = call;                                                 \
    INFO(ksparse_message());                                               \
    REQUIRE(code == expected);                                             \
    CHECK(std::string(ksparse_message()).find(text) != std::string::npos); \
  } while (false)
#define SUCCEEDS(call) CHECK_CODE(call, KSPARSE_SUCCESS, "")
#define IS_REFUSED(call, text) CHECK_CODE(call, KSPARSE_ERROR, text)

TEST_CASE("A C plan multiplies arrays of every form") {
  const int bits = GENERATE(range(0, 32));
  const Form form = form_of(bits);
  Random random(bits);
  const Sparse before = random_matrix(random, form.is_complex(), 3);
  const Sparse a = revalued(random, before, form.is_complex());
  Handles handles;
  SUCCEEDS(ksparse_plan_create(CallersMatrix(before, form).get(), nullptr, &handles.plan));
  SUCCEEDS(ksparse_plan_update_values(handles.plan, CallersMatrix(a, form).get()));

  for (const int mode : {KSPARSE_NORMAL, KSPARSE_TRANSPOSE, KSPARSE_CONJUGATE, KSPARSE_CONJUGATE_TRANSPOSE}) {
    Sparse op = mode == KSPARSE_TRANSPOSE || mode == KSPARSE_CONJUGATE_TRANSPOSE ? transposed(a) : a;
    if (mode >= KSPARSE_CONJUGATE) op = conjugated(op);
    const double beta = mode % 2 == 0 ? 0.5 : 0;
    const auto x = random_columns(random, op.cols, 2, form.is_complex());
    const auto y = random_columns(random, op.size(), 2, form.is_complex());
    Form elsewhere = form;
    elsewhere.memory = 1 - form.memory;
    CallersVectors input(x, elsewhere);
    CallersVectors output(y, form);
    SUCCEEDS(ksparse_plan_apply(handles.plan, mode, 2, input.described, beta, output.described));
    for (int j = 0; j < 2; ++j) {
      Vector expected = multiply(op, x[j]);
      for (int row = 0; row < op.size(); ++row) expected[row] = 2.0 * expected[row] + beta * y[j][row];
      CHECK(error(output.column(j), expected) < 1e-12);
    }
  }
  CHECK(events().regions.count("KokkosSparse::spmv[noETI]") == 0);
}

TEST_CASE("A C smoother sweeps as the reference does, and leaves the ghosts") {
  const int bits = GENERATE(0, 7, 9, 14, 21, 28);
  const Form form = form_of(bits);
  Random random(bits);
  const Sparse before = random_matrix(random, form.is_complex(), 3);
  const Sparse a = revalued(random, before, form.is_complex());
  ksparse_smoother_options options = ksparse_default_smoother_options();
  options.kind = KSPARSE_KIND_SEQUENTIAL;
  options.omega = 0.75;
  options.name = "from C";
  Handles handles;
  SUCCEEDS(ksparse_smoother_create(CallersMatrix(before, form).get(), &options, &handles.preconditioner));
  SUCCEEDS(ksparse_preconditioner_update_values(handles.preconditioner, CallersMatrix(a, form).get()));
  if (is_recording()) CHECK(events().regions.count("KokkosSparse::named[from C]") > 0);

  std::vector<int> forward(a.size());
  std::iota(forward.begin(), forward.end(), 0);
  const std::vector<int> backward(forward.rbegin(), forward.rend());
  const Vector b = random_vector(random, a.size(), form.is_complex());
  Vector expected = random_vector(random, a.cols, form.is_complex());
  CallersVectors rhs({b}, form);
  CallersVectors x({expected}, form);
  const ksparse_sweep_options twice{KSPARSE_BACKWARD, 2, KSPARSE_GUESS_GIVEN};
  SUCCEEDS(ksparse_smoother_sweep(handles.preconditioner, rhs.described, x.described, &twice));
  for (int pass = 0; pass < 2; ++pass) sweep(a, b, expected, backward, 0.75);
  CHECK(error(x.column(0), expected) < 1e-12);

  SUCCEEDS(ksparse_preconditioner_apply(handles.preconditioner, rhs.described, x.described));
  Vector from_zero(a.cols);
  for (const auto& order : {forward, backward}) sweep(a, b, from_zero, order, 0.75);
  std::copy_n(from_zero.begin(), a.size(), expected.begin());
  CHECK(error(x.column(0), expected) < 1e-12);
}

TEST_CASE("Each C solver runs its method, and reports the true residual") {
  const int method = GENERATE(range<int>(KSPARSE_CG, KSPARSE_RELAX + 1));
  const Form form = form_of(5 * method);
  const Sparse a = laplacian(6, 2);
  const CallersMatrix matrix(a, form);
  Handles handles;
  SUCCEEDS(ksparse_plan_create(&matrix.csr, nullptr, &handles.plan));
  if (method != KSPARSE_MINRES)
    SUCCEEDS(ksparse_smoother_create(&matrix.csr, nullptr, &handles.preconditioner));
  Random random(method);
  const Vector b = random_vector(random, a.size(), form.is_complex());
  CallersVectors rhs({b}, form);
  CallersVectors x({Vector(a.size())}, form);

  int calls = 0;
  ksparse_solve_options options = ksparse_default_solve_options();
  options.on_iteration = [](void* context, int, double) { ++*static_cast<int*>(context); };
  options.context = &calls;
  options.max_iterations = 2;
  ksparse_solve_report report{};
  const auto solve = [&] {
    return ksparse_solve(method, handles.plan, handles.preconditioner, rhs.described, x.described, &options,
                         &report);
  };
  CHECK_CODE(solve(), KSPARSE_NOT_CONVERGED, "2 iterations");
  CHECK((report.status == KSPARSE_ITERATION_LIMIT && report.iterations == 2 && calls == 2));
  CHECK(report.relative_residual == Approx(relative_residual(a, b, x.column(0))));

  options.max_iterations = 1000;
  options.tolerance = 1e-11;
  CHECK_CODE(solve(), KSPARSE_SUCCESS, "converged");
  CHECK(relative_residual(a, b, x.column(0)) < 1e-11);
  const std::array names{"cg", "gmres", "fgmres", "bicgstab", "minres", "relax"};
  if (is_recording())
    CHECK(events().regions.count("KokkosSparse::" + std::string(names.at(method)) + "[ETI]") > 0);
}

TEST_CASE("A C multigrid needs few iterations, with its modes and with new values") {
  const Form form = form_of(GENERATE(0, 7, 9, 28));
  Sparse a = laplacian(40, 2);
  CallersVectors constant({Vector(a.size(), 1)}, form);
  ksparse_multigrid_options options = ksparse_default_multigrid_options();
  options.near_null_space = constant.described;
  options.coarsest_rows = 50;
  Handles handles;
  SUCCEEDS(ksparse_multigrid_create(CallersMatrix(a, form).get(), &options, &handles.preconditioner));
  if (is_recording()) CHECK(events().kernels.count("KokkosSparse::multigrid::modes[given]") > 0);
  for (auto& row : a.rows) {
    for (Entry& entry : row) entry.value *= 3;
  }
  SUCCEEDS(ksparse_preconditioner_update_values(handles.preconditioner, CallersMatrix(a, form).get()));
  SUCCEEDS(ksparse_plan_create(CallersMatrix(a, form).get(), nullptr, &handles.plan));

  const Vector b(a.size(), 1);
  CallersVectors rhs({b}, form);
  CallersVectors x({Vector(a.size())}, form);
  const ksparse_sweep_options cycles{KSPARSE_SYMMETRIC, 10, KSPARSE_GUESS_ZERO};
  SUCCEEDS(ksparse_smoother_sweep(handles.preconditioner, rhs.described, x.described, &cycles));
  CHECK(relative_residual(a, b, x.column(0)) < 0.01);
  ksparse_solve_report report{};
  SUCCEEDS(ksparse_solve(KSPARSE_CG, handles.plan, handles.preconditioner, rhs.described, x.described,
                         nullptr, &report));
  CHECK(report.iterations < 15);

  CallersVectors points({Vector(7), Vector(7)});
  options = ksparse_default_multigrid_options();
  options.coordinates = points.described;
  IS_REFUSED(ksparse_multigrid_create(CallersMatrix(a, form).get(), &options, &handles.preconditioner),
             "given 7 x 2");
}

TEST_CASE("A C solve takes a null space") {
  const bool as_vector = GENERATE(false, true);
  Handles handles;
  SUCCEEDS(ksparse_plan_create(CallersMatrix(dense({{1, -1}, {-1, 1}})).get(), nullptr, &handles.plan));
  CallersVectors ones({{1, 1}});
  CallersVectors b({{1, -0.5}});
  CallersVectors x({{0, 0}});
  ksparse_solve_options options = ksparse_default_solve_options();
  if (as_vector) options.null_vectors = ones.described;
  if (!as_vector) options.null_space = KSPARSE_NULL_SPACE_CONSTANT;
  SUCCEEDS(ksparse_solve(KSPARSE_CG, handles.plan, nullptr, b.described, x.described, &options, nullptr));
  CHECK(error(x.column(0), {0.375, -0.375}) < 1e-12);
}

TEST_CASE("The C interface refuses a faulty matrix, and makes no handle") {
  const Sparse a = dense({{2, 1}, {1, 0}});
  const CallersMatrix good(a);
  Handles handles;
  const auto create = [&](auto spoil) {
    ksparse_csr csr = good.csr;
    spoil(csr);
    return ksparse_plan_create(&csr, nullptr, &handles.plan);
  };
  IS_REFUSED(create([](auto& csr) { csr.base = 2; }),
             "ksparse_plan_create: a.base: expected 0 or 1, given 2");
  IS_REFUSED(create([](auto& csr) { csr.base = 1; }), "counted from 0 here");
  IS_REFUSED(create([](auto& csr) { csr.cols = 1; }), "row 0");
  IS_REFUSED(create([](auto& csr) { csr.entries = 2; }), "row 1");
  IS_REFUSED(create([](auto& csr) { csr.entries = -1; }), "a.entries");
  IS_REFUSED(create([](auto& csr) { csr.rows = std::int64_t{1} << 40; }), "rows and columns");
  IS_REFUSED(create([](auto& csr) { csr.values = nullptr; }), "a.values");
  IS_REFUSED(create([](auto& csr) { csr.scalar = 2; }), "a.scalar");
  IS_REFUSED(create([](auto& csr) { csr.memory = -1; }), "a.memory");
  CallersMatrix from_one(a, {1});
  from_one.csr.base = 0;
  IS_REFUSED(ksparse_plan_create(&from_one.csr, nullptr, &handles.plan), "offsets that start at 0");
  IS_REFUSED(ksparse_plan_create(nullptr, nullptr, &handles.plan), "a: expected a pointer");
  IS_REFUSED(ksparse_plan_create(&good.csr, nullptr, nullptr), "plan: expected a pointer");

  ksparse_smoother_options options = ksparse_default_smoother_options();
  CHECK_CODE(ksparse_smoother_create(&good.csr, &options, &handles.preconditioner), KSPARSE_ERROR_DIAGONAL,
             "row 1");
  options.kind = 9;
  IS_REFUSED(ksparse_smoother_create(&good.csr, &options, &handles.preconditioner), "options.kind");
  CHECK((handles.plan == nullptr && handles.preconditioner == nullptr));
  std::thread([] { CHECK(std::string(ksparse_message()).empty()); }).join();
}

TEST_CASE("The C interface refuses faulty vectors, and writes nothing") {
  const Sparse a = dense({{2, 1}, {1, 2}});
  const Form complex{0, KSPARSE_INT32, KSPARSE_COMPLEX};
  Handles handles;
  SUCCEEDS(ksparse_plan_create(CallersMatrix(a).get(), nullptr, &handles.plan));
  SUCCEEDS(ksparse_smoother_create(CallersMatrix(a, complex).get(), nullptr, &handles.preconditioner));
  CallersVectors x({{1, 2}});
  CallersVectors y({{5, 6}});
  const auto apply = [&](auto spoil) {
    ksparse_vectors input = x.described;
    spoil(input);
    return ksparse_plan_apply(handles.plan, KSPARSE_NORMAL, 1, input, 0, y.described);
  };
  IS_REFUSED(apply([](auto& input) { input.rows = 1; }), "expected 2 x 1, given 1 x 1");
  IS_REFUSED(apply([](auto& input) { input.count = 0; }), "x: expected one vector or more");
  IS_REFUSED(apply([](auto& input) { input.stride = 1; }), "x.stride");
  IS_REFUSED(apply([](auto& input) { input.data = nullptr; }), "x.data");
  IS_REFUSED(apply([](auto& input) { input.scalar = KSPARSE_COMPLEX; }), "x.scalar: expected KSPARSE_REAL");
  IS_REFUSED(apply([&](auto& input) { input = y.described; }), "overlap");
  IS_REFUSED(ksparse_plan_apply(handles.plan, 4, 1, x.described, 0, y.described), "mode");
  IS_REFUSED(ksparse_plan_apply(nullptr, KSPARSE_NORMAL, 1, x.described, 0, y.described), "plan");
  IS_REFUSED(ksparse_solve(6, handles.plan, nullptr, x.described, y.described, nullptr, nullptr), "method");
  IS_REFUSED(ksparse_solve(KSPARSE_CG, handles.plan, handles.preconditioner, x.described, y.described,
                           nullptr, nullptr),
             "one scalar type");
  IS_REFUSED(ksparse_plan_update_values(handles.plan, CallersMatrix(dense({{2, 0}, {1, 2}})).get()),
             "pattern");
  IS_REFUSED(ksparse_plan_update_values(handles.plan, CallersMatrix(a, complex).get()), "a.scalar");
  CHECK(y.column(0) == Vector{5, 6});

  SUCCEEDS(apply([](auto&) {}));
  CHECK(y.column(0) == Vector{4, 5});
}

}  // namespace
}  // namespace testing
