#include "device.hpp"

#include "stopwatch.hpp"

#include <ksparse/ksparse.hpp>

namespace ksparse::cli {
namespace {

using Space = Kokkos::DefaultExecutionSpace;

template <class Object>
Storage storage_of(const Object& object) {
  const StorageSummary kept = object.storage();
  return {kept.shared_offsets,
          kept.narrow_columns,
          kept.wide_columns,
          kept.long_rows,
          kept.padding,
          kept.mirrored,
          static_cast<std::int64_t>(object.bytes()),
          object.choice()};
}

template <class Value>
class TypedMatrix final : public DeviceMatrix {
  using Matrix = KokkosSparse::CrsMatrix<Value, int, DefaultDevice, void, std::size_t>;
  using Vectors = Kokkos::View<Value**, Kokkos::LayoutLeft, DefaultDevice>;

 public:
  explicit TypedMatrix(const HostMatrix& a) : a_(to_matrix<Matrix>(a)) {}

  Storage set_up_plan(const SpmvOptions& options) override {
    return storage_of(plan_.emplace(space_, a_, options));
  }

  SmootherFacts set_up_smoother(const SmootherInput& input) override {
    const GaussSeidel<Matrix>& smoother =
        input.diagonal ? smoother_.emplace(space_, a_, input.options, to_vectors<Vectors>(*input.diagonal))
                       : smoother_.emplace(space_, a_, input.options);
    return {smoother.kind(), smoother.cluster_size(), smoother.colours(), storage_of(smoother)};
  }

  MultigridSummary set_up_multigrid(const MultigridInput& input) override {
    MultigridOptions options = input.options;
    if (input.coordinates)
      options.coordinates =
          to_vectors<Kokkos::View<double**, Kokkos::LayoutLeft, DefaultDevice>>(*input.coordinates);
    if (input.near_null_space) options.near_null_space = to_vectors<Vectors>(*input.near_null_space);
    return multigrid_.emplace(space_, a_, options).summary();
  }

  double set_up_chebyshev(const ChebyshevOptions& options) override {
    return chebyshev_.emplace(space_, a_, options).largest_eigenvalue();
  }

  std::vector<int> ordering() const override { return smoother_.value().ordering(); }
  SweepOrder sweep_order() const override { return smoother_.value().sweep_order(); }

  Outcome multiply(std::complex<double> alpha, const HostArray& x, std::complex<double> beta,
                   const HostArray& y, Mode mode) const override {
    const auto a = detail::from_parts<Value>(alpha.real(), alpha.imag());
    const auto b = detail::from_parts<Value>(beta.real(), beta.imag());
    return run(x, y, [&](const Vectors& in, const Vectors& out, SolveReport&) {
      plan_ ? plan_->apply(space_, a, in, b, out, mode) : spmv(space_, a, a_, in, b, out, mode);
    });
  }

  Outcome smooth(const Operands& system, const SweepOptions& options) const override {
    return run(system.given, system.result, [&](const Vectors& b, const Vectors& x, SolveReport&) {
      if (smoother_) smoother_->apply(space_, b, x, options);
    });
  }

  Outcome solve(const Operands& system, const SolveInput& input) const override {
    SolveOptions options = input.options;
    options.diagonal = to_vectors<Vectors>(input.diagonal);
    if (input.null_space) options.null_space.vectors = to_vectors<Vectors>(*input.null_space);
    return run(system.given, system.result, [&](const Vectors& b, const Vectors& x, SolveReport& report) {
      report = smoother_    ? solve_with(*smoother_, input.method, b, x, options)
               : multigrid_ ? solve_with(*multigrid_, input.method, b, x, options)
               : chebyshev_ ? solve_with(*chebyshev_, input.method, b, x, options)
                            : solve_with(NoPreconditioner(), input.method, b, x, options);
    });
  }

 private:
  template <class Work>
  Outcome run(const HostArray& given, const HostArray& result, const Work& work) const {
    const auto in = to_vectors<Vectors>(given);
    const auto out = to_vectors<Vectors>(result);
    Outcome outcome;
    const Stopwatch watch;
    work(in, out, outcome.report);
    space_.fence();
    outcome.seconds = watch.seconds();
    outcome.vectors = to_host_array(out);
    return outcome;
  }

  template <class Object>
  SolveReport solve_with(const Object& preconditioner, Method method, const Vectors& b, const Vectors& x,
                         const SolveOptions& options) const {
    if (method == Method::cg) return cg(space_, plan_.value(), preconditioner, b, x, options);
    if (method == Method::gmres) return gmres(space_, plan_.value(), preconditioner, b, x, options);
    if (method == Method::fgmres) return fgmres(space_, plan_.value(), preconditioner, b, x, options);
    if (method == Method::bicgstab) return bicgstab(space_, plan_.value(), preconditioner, b, x, options);
    if (method == Method::minres) return minres(space_, plan_.value(), preconditioner, b, x, options);
    return relax(space_, plan_.value(), preconditioner, b, x, options);
  }

  Space space_;
  Matrix a_;
  std::optional<SpmvPlan<Matrix>> plan_;
  std::optional<GaussSeidel<Matrix>> smoother_;
  std::optional<Multigrid<Matrix>> multigrid_;
  std::optional<Chebyshev<Matrix>> chebyshev_;
};

}  // namespace

std::unique_ptr<DeviceMatrix> DeviceMatrix::make(const HostMatrix& a, Scalar scalar) {
  if (scalar == Scalar::complex) return std::make_unique<TypedMatrix<Kokkos::complex<double>>>(a);
  return std::make_unique<TypedMatrix<double>>(a);
}

Session::Session(const std::vector<std::string>& flags) {
  // Kokkos 3.4 prints its warnings on standard output, where they would spoil the JSON.
  std::vector<std::string> words{"ksparse", "--kokkos-disable-warnings"};
  words.insert(words.end(), flags.begin(), flags.end());
  std::vector<char*> pointers(words.size() + 1);
  std::transform(words.begin(), words.end(), pointers.begin(), [](std::string& word) { return word.data(); });
  auto count = static_cast<int>(words.size());
  try {
    Kokkos::initialize(count, pointers.data());
  } catch (const std::exception& error) {
    const std::string message = error.what();
    throw std::runtime_error("Kokkos cannot start: " + message.substr(0, message.find('\n')));
  }
  if (count > 1) {
    Kokkos::finalize();
    throw std::runtime_error(std::string(pointers[1]) + ": this Kokkos has no such flag (see --kokkos-help)");
  }
  report_fatal_errors();
}

Session::~Session() { Kokkos::finalize(); }

std::string Session::execution_space() { return Space::name(); }
int Session::concurrency() { return Space().concurrency(); }

}  // namespace ksparse::cli
