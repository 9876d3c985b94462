#include "local.hpp"

#include "mirror.hpp"
#include "runtime.hpp"

#include <ksparse/gauss_seidel/gauss_seidel.hpp>
#include <ksparse/multigrid/multigrid.hpp>
#include <ksparse/spmv/plan.hpp>
#include <ksparse/storage/wrap.hpp>

#include <optional>

namespace ksparse::petsc {
namespace {

using Scalar =
    std::conditional_t<std::is_same_v<PetscScalar, PetscReal>, PetscReal, Kokkos::complex<PetscReal>>;
using Matrix = WrappedCsr<Scalar, PetscInt, PetscInt>;
static_assert(sizeof(Scalar) == sizeof(PetscScalar));

Scalar* scalars(PetscScalar* data) { return reinterpret_cast<Scalar*>(data); }
const Scalar* scalars(const PetscScalar* data) { return reinterpret_cast<const Scalar*>(data); }

/// Refreshes `object` from `a`, or sets it up if that is refused. PETSc's nonzero state cannot tell which is
/// due: it starts again when an operation replaces a matrix's insides. The library compares the patterns.
template <class Object, class Options, class... Diagonal>
void load_into(std::optional<Object>& object, Loads& loads, const Rows& a, const Options& options,
               const Diagonal&... diagonal) {
  Mirror<PetscInt> offsets;
  Mirror<PetscInt> columns;
  Mirror<Scalar> values;
  const Matrix matrix =
      wrap_csr(a.cols, offsets.read(a.offsets, a.count > 0 ? a.count + 1 : 0),
               columns.read(a.columns, a.entries()), values.read(scalars(a.values), a.entries()));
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
  Mirror<Scalar> b;
  Mirror<Scalar> x;
};

LocalSmoother::LocalSmoother(const GaussSeidelOptions& options) : state_(std::make_unique<State>()) {
  start_kokkos();
  state_->options = options;
}

LocalSmoother::~LocalSmoother() = default;

bool LocalSmoother::has(const GaussSeidelOptions& options) const {
  return options.block_size == state_->options.block_size &&
         options.missing_diagonal == state_->options.missing_diagonal;
}

void LocalSmoother::load(const Rows& a, const PetscScalar* diagonal) {
  State& state = *state_;
  state.rows = a.count;
  if (diagonal == nullptr) return load_into(state.smoother, state.loads, a, state.options);
  load_into(state.smoother, state.loads, a, state.options, state.b.read(scalars(diagonal), a.count));
}

void LocalSmoother::apply(const PetscScalar* b, PetscScalar* x, const SweepOptions& options) {
  State& state = *state_;
  const auto result = options.guess == Guess::zero ? state.x.room(scalars(x), state.rows)
                                                   : state.x.read(scalars(x), state.rows);
  state.smoother->apply(Space(), state.b.read(scalars(b), state.rows), result, options);
  Mirror<Scalar>::write(result, scalars(x));
}

LocalSmoother::Summary LocalSmoother::summary() const {
  const auto& smoother = *state_->smoother;
  return {smoother.kind(),    smoother.cluster_size(), state_->options.block_size,
          smoother.colours(), smoother.bytes(),        Space().concurrency(),
          state_->loads};
}

struct LocalMultigrid::State {
  MultigridOptions options;
  std::vector<PetscScalar> modes;
  std::optional<Multigrid<Matrix>> multigrid;
  Loads loads;
  PetscInt rows = 0;
  Mirror<Scalar> b;
  Mirror<Scalar> x;
};

LocalMultigrid::LocalMultigrid(const MultigridOptions& options, std::vector<PetscScalar> modes)
    : state_(std::make_unique<State>()) {
  start_kokkos();
  state_->options = options;
  state_->modes = std::move(modes);
}

LocalMultigrid::~LocalMultigrid() = default;

void LocalMultigrid::load(const Rows& a) {
  State& state = *state_;
  state.rows = a.count;
  MultigridOptions options = state.options;
  Mirror<Scalar> modes;
  if (const std::int64_t size = state.modes.size(); size > 0) {
    options.near_null_space = Kokkos::View<Scalar**, Kokkos::LayoutLeft, DefaultDevice>(
        modes.read(scalars(state.modes.data()), size).data(), a.count, size / a.count);
  }
  load_into(state.multigrid, state.loads, a, options);
}

void LocalMultigrid::apply(const PetscScalar* b, PetscScalar* x, int cycles) {
  State& state = *state_;
  const auto result = state.x.room(scalars(x), state.rows);
  state.multigrid->apply(Space(), state.b.read(scalars(b), state.rows), result,
                         {Direction::symmetric, cycles, Guess::zero, std::nullopt});
  Mirror<Scalar>::write(result, scalars(x));
}

MultigridSummary LocalMultigrid::summary() const { return state_->multigrid->summary(); }

Loads LocalMultigrid::loads() const { return state_->loads; }

struct LocalProduct::State {
  std::optional<SpmvPlan<Matrix>> plan;
  Loads loads;
  Mirror<Scalar> x;
  Mirror<Scalar> y;
};

LocalProduct::LocalProduct() : state_(std::make_unique<State>()) { start_kokkos(); }

LocalProduct::~LocalProduct() = default;

void LocalProduct::load(const Rows& a) { load_into(state_->plan, state_->loads, a, SpmvOptions{}); }

void LocalProduct::apply(Mode mode, const PetscScalar* x, PetscReal beta, PetscScalar* y) {
  State& state = *state_;
  const auto& plan = *state.plan;
  const std::int64_t inputs = mode == Mode::normal ? plan.cols() : plan.rows();
  const std::int64_t outputs = mode == Mode::normal ? plan.rows() : plan.cols();
  const auto result = beta == 0 ? state.y.room(scalars(y), outputs) : state.y.read(scalars(y), outputs);
  plan.apply(Space(), PetscReal{1}, state.x.read(scalars(x), inputs), beta, result, mode);
  Mirror<Scalar>::write(result, scalars(y));
}

}  // namespace ksparse::petsc
