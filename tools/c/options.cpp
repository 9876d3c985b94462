#include "options.hpp"

#include "errors.hpp"

namespace ksparse::c {

SpmvOptions translate(const ksparse_plan_options* given) {
  SpmvOptions options;
  if (given == nullptr) return options;
  options.backend = enumerator("options.backend", given->backend, SpmvBackend::mkl);
  options.storage = enumerator("options.storage", given->storage, StorageKind::csr);
  if (given->name != nullptr) options.name = given->name;
  return options;
}

GaussSeidelOptions translate(const ksparse_smoother_options* given) {
  GaussSeidelOptions options;
  if (given == nullptr) return options;
  options.kind = enumerator("options.kind", given->kind, SmootherKind::sequential);
  options.cluster_size = given->cluster_size;
  options.block_size = given->block_size;
  options.omega = given->omega;
  options.inner_sweeps = given->inner_sweeps;
  options.inner_damping = given->inner_damping;
  options.diagonal = enumerator("options.diagonal", given->diagonal, DiagonalKind::dilu);
  options.diagonal_threshold = given->diagonal_threshold;
  options.missing_diagonal =
      enumerator("options.missing_diagonal", given->missing_diagonal, MissingDiagonal::replace);
  options.precision = enumerator("options.precision", given->precision, Precision::single);
  options.storage = enumerator("options.storage", given->storage, StorageKind::csr);
  if (given->name != nullptr) options.name = given->name;
  return options;
}

SweepOptions translate(const ksparse_sweep_options* given) {
  SweepOptions options;
  if (given == nullptr) return options;
  options.direction = enumerator("options.direction", given->direction, Direction::symmetric);
  options.sweeps = given->sweeps;
  options.guess = enumerator("options.guess", given->guess, Guess::given);
  return options;
}

MultigridOptions translate(const ksparse_multigrid_options* given) {
  MultigridOptions options;
  if (given == nullptr) return options;
  options.block_size = given->block_size;
  options.smoother = enumerator("options.smoother", given->smoother, MultigridSmoother::chebyshev);
  options.chebyshev_degree = given->chebyshev_degree;
  if (!(given->strength_threshold < 0)) options.strength_threshold = given->strength_threshold;
  options.coarsest_rows = given->coarsest_rows;
  options.precision = enumerator("options.precision", given->precision, Precision::single);
  if (given->name != nullptr) options.name = given->name;
  return options;
}

SolveOptions translate(const ksparse_solve_options* given) {
  SolveOptions options;
  if (given == nullptr) return options;
  options.tolerance = given->tolerance;
  options.absolute_tolerance = given->absolute_tolerance;
  options.norm = enumerator("options.norm", given->norm, ResidualNorm::preconditioned);
  options.max_iterations = given->max_iterations;
  options.restart = given->restart;
  options.null_space.constant = enumerator("options.null_space", given->null_space,
                                           KSPARSE_NULL_SPACE_CONSTANT) == KSPARSE_NULL_SPACE_CONSTANT;
  if (given->on_iteration != nullptr) {
    options.on_iteration = [call = given->on_iteration, context = given->context](
                               int iteration, double residual) { call(context, iteration, residual); };
  }
  return options;
}

}  // namespace ksparse::c

ksparse_plan_options ksparse_default_plan_options() {
  const ksparse::SpmvOptions options;
  return {static_cast<int>(options.backend), static_cast<int>(options.storage), nullptr};
}

ksparse_smoother_options ksparse_default_smoother_options() {
  const ksparse::GaussSeidelOptions options;
  return {static_cast<int>(options.kind),
          options.cluster_size,
          options.block_size,
          options.omega,
          options.inner_sweeps,
          options.inner_damping,
          static_cast<int>(options.diagonal),
          options.diagonal_threshold,
          static_cast<int>(options.missing_diagonal),
          static_cast<int>(options.precision),
          static_cast<int>(options.storage),
          nullptr};
}

ksparse_multigrid_options ksparse_default_multigrid_options() {
  const ksparse::MultigridOptions options;
  return {options.block_size,
          {},
          {},
          static_cast<int>(options.smoother),
          options.chebyshev_degree,
          options.strength_threshold.value_or(-1),
          options.coarsest_rows,
          static_cast<int>(options.precision),
          nullptr};
}

ksparse_sweep_options ksparse_default_sweep_options() {
  const ksparse::SweepOptions options;
  return {static_cast<int>(options.direction), options.sweeps, static_cast<int>(options.guess)};
}

ksparse_solve_options ksparse_default_solve_options() {
  const ksparse::SolveOptions options;
  return {options.tolerance,
          options.absolute_tolerance,
          static_cast<int>(options.norm),
          options.max_iterations,
          options.restart,
          KSPARSE_NULL_SPACE_VECTORS,
          {},
          nullptr,
          nullptr};
}
