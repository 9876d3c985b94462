#include "local.hpp"

#include <ksparse/gauss_seidel/gauss_seidel.hpp>
#include <ksparse/multigrid/multigrid.hpp>
#include <ksparse/spmv/plan.hpp>
#include <ksparse/storage/wrap.hpp>

#include <optional>

namespace ksparse::petsc {
namespace {

using Matrix = WrappedCsr<Scalar, PetscInt, PetscInt>;

template <class T>
detail::Borrowed<T, DefaultDevice> view_of(T* data, std::int64_t count) {
  return detail::Borrowed<T, DefaultDevice>(data, count);
}

/// Refreshes `object` from `a`, or sets it up if that is refused. PETSc's nonzero state cannot tell which is
/// due: it starts again when an operation replaces a matrix's insides. The library compares the patterns.
template <class Object, class Options, class... Diagonal>
void load_into(std::optional<Object>& object, Loads& loads, const Rows& a, const Options& options,
               const Diagonal&... diagonal) {
  const Matrix matrix = wrap_csr(a.count, a.cols, a.entries, a.offsets, a.columns, a.values);
  if (object) {
    try {
      object->update_values(Space(), matrix, diagonal...);
      ++loads.refreshes;
      return;
    } catch (const Error&) {
      object.reset();  // any other fault is met again below
    }
  }
  object.emplace(Space(), matrix, options, diagonal...);
  ++loads.set_ups;
}

}  // namespace

struct LocalSmoother::State {
  GaussSeidelOptions options;
  std::optional<GaussSeidel<Matrix>> smoother;
  Loads loads;
  PetscInt rows = 0;
};

LocalSmoother::LocalSmoother(const GaussSeidelOptions& options) : state_(std::make_unique<State>()) {
  state_->options = options;
}

LocalSmoother::~LocalSmoother() = default;

bool LocalSmoother::has(const GaussSeidelOptions& options) const {
  return options.block_size == state_->options.block_size &&
         options.missing_diagonal == state_->options.missing_diagonal;
}

void LocalSmoother::load(const Rows& a, const Scalar* diagonal) {
  State& state = *state_;
  state.rows = a.count;
  if (diagonal == nullptr) return load_into(state.smoother, state.loads, a, state.options);
  load_into(state.smoother, state.loads, a, state.options, view_of(diagonal, a.count));
}

void LocalSmoother::apply(const Scalar* b, Scalar* x, const SweepOptions& options) {
  State& state = *state_;
  state.smoother->apply(Space(), view_of(b, state.rows), view_of(x, state.rows), options);
}

LocalSmoother::Summary LocalSmoother::summary() const {
  const auto& smoother = *state_->smoother;
  return {smoother.kind(),    smoother.cluster_size(), state_->options.block_size,
          smoother.colours(), smoother.bytes(),        Space().concurrency(),
          state_->loads};
}

struct LocalMultigrid::State {
  MultigridOptions options;
  detail::Array<Scalar, DefaultDevice> modes;
  std::optional<Multigrid<Matrix>> multigrid;
  Loads loads;
  PetscInt rows = 0;
};

LocalMultigrid::LocalMultigrid(const MultigridOptions& options, detail::Array<Scalar, DefaultDevice> modes)
    : state_(std::make_unique<State>()) {
  state_->options = options;
  state_->modes = std::move(modes);
}

LocalMultigrid::~LocalMultigrid() = default;

void LocalMultigrid::load(const Rows& a) {
  State& state = *state_;
  state.rows = a.count;
  MultigridOptions options = state.options;
  if (const std::int64_t size = state.modes.size(); size > 0) {
    options.near_null_space = Kokkos::View<Scalar**, Kokkos::LayoutLeft, DefaultDevice>(
        state.modes.data(), a.count, size / a.count);
  }
  load_into(state.multigrid, state.loads, a, options);
}

void LocalMultigrid::apply(const Scalar* b, Scalar* x, int cycles) {
  State& state = *state_;
  state.multigrid->apply(Space(), view_of(b, state.rows), view_of(x, state.rows),
                         {Direction::symmetric, cycles, Guess::zero, std::nullopt});
}

MultigridSummary LocalMultigrid::summary() const { return state_->multigrid->summary(); }

Loads LocalMultigrid::loads() const { return state_->loads; }

struct LocalProduct::State {
  std::optional<SpmvPlan<Matrix>> plan;
  Loads loads;
};

LocalProduct::LocalProduct() : state_(std::make_unique<State>()) {}

LocalProduct::~LocalProduct() = default;

void LocalProduct::load(const Rows& a) { load_into(state_->plan, state_->loads, a, SpmvOptions{}); }

void LocalProduct::apply(Mode mode, const Scalar* x, PetscReal beta, Scalar* y) {
  const auto& plan = *state_->plan;
  const std::int64_t inputs = mode == Mode::normal ? plan.cols() : plan.rows();
  const std::int64_t outputs = mode == Mode::normal ? plan.rows() : plan.cols();
  plan.apply(Space(), PetscReal{1}, view_of(x, inputs), beta, view_of(y, outputs), mode);
}

}  // namespace ksparse::petsc
