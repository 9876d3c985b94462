#include "preconditioner.hpp"

#include "blocks.hpp"
#include "errors.hpp"
#include "failure.hpp"
#include "halo.hpp"
#include "products.hpp"
#include "scans.hpp"
#include "settings.hpp"
#include "vectors.hpp"

#include <petsc/private/pcimpl.h>

#include <limits>
#include <optional>

namespace ksparse::petsc {
namespace {

struct Preconditioner {
  Settings settings;
  std::optional<LocalSmoother> smoother;
  std::optional<Halo> halo;  // for a parallel matrix
  VectorRunner runner;
  PetscInt entries = 0;
  Failure failure;
};

Preconditioner& data_of(PC pc) { return *static_cast<Preconditioner*>(pc->data); }

PetscErrorCode reset(PC pc) {
  data_of(pc).smoother.reset();
  data_of(pc).halo.reset();
  data_of(pc).runner = {};
  pc->setupcalled = PETSC_FALSE;
  return PETSC_SUCCESS;
}

/// The settings, and what the matrix and the options' prefix imply.
GaussSeidelOptions options_for(PC pc, const LocalBlocks& a) {
  GaussSeidelOptions options = data_of(pc).settings.smoother;
  options.name = name_in_profiles(object_of(pc));
  if (options.block_size == 0) options.block_size = a.block_size <= detail::largest_block ? a.block_size : 1;
  // GAMG leaves such rows where an aggregate has fewer unknowns than there are rigid-body modes.
  if (options.missing_diagonal == MissingDiagonal::error && options.block_size == 1 &&
      options.diagonal_threshold == 0 && lacks_only_zero_rows(a.own, a.others))
    options.missing_diagonal = MissingDiagonal::skip;
  return options;
}

/// One rank's part of the set-up.
void load(PC pc, LocalBlocks& a) {
  Preconditioner& data = data_of(pc);
  a.others.reach();
  const GaussSeidelOptions options = options_for(pc, a);
  if (!data.smoother || !data.smoother->has(options)) data.smoother.emplace(options);
  detail::Array<Scalar, DefaultDevice> diagonal;
  if (data.halo) data.halo->load(a.others, a.ghost_columns.data());
  if (data.halo && options.diagonal == DiagonalKind::l1) diagonal = data.halo->l1_diagonal(a.own);
  data.smoother->load(a.own, detail::data_or_null(diagonal));
  data.entries = a.own.entries;
}

PetscErrorCode set_up_anew_or_refresh(PC pc) {
  Preconditioner& data = data_of(pc);
  LocalBlocks a;
  PetscCall(a.borrow(pc->pmat));
  if (!a.is_parallel) data.halo.reset();
  if (a.is_parallel && !data.halo) data.halo.emplace();
  if (has_prefix_with(object_of(pc), {"mg_levels_", "mg_fine_"})) PetscCall(mark_as_level(pc->pmat));
  PetscCall(data.failure.attempt(pc, a, "; see -" + prefix_of(object_of(pc)) + "pc_ksparse_missing_diagonal",
                                 [&] { load(pc, a); }));
  return data.halo && !data.failure ? data.halo->connect(pc->pmat) : PETSC_SUCCESS;
}

PetscErrorCode set_up(PC pc) {
  const PetscErrorCode code = guarded([&] { return set_up_anew_or_refresh(pc); });
  // PETSc has noted the matrix as done, and would not call again.
  if (code != PETSC_SUCCESS) PetscCall(reset(pc));
  return code;
}

/// Sweeps within this rank, with the ghosts as they are now.
PetscErrorCode sweep(Preconditioner& data, Vec b, Vec x, Guess guess, int sweeps) {
  const bool with_ghosts = data.halo && guess == Guess::given;
  if (with_ghosts) PetscCall(data.halo->exchange(x));
  PetscCall(data.runner.run(
      b, with_ghosts ? data.halo->ghosts() : nullptr, x,
      guess == Guess::zero ? Access::overwrite : Access::update, [&](const VectorRunner::Arrays& arrays) {
        const Scalar* rhs =
            with_ghosts ? data.halo->subtract_from(arrays.input, arrays.ghosts) : arrays.input;
        data.smoother->apply(rhs, arrays.output, {data.settings.direction, sweeps, guess, std::nullopt});
      }));
  return PetscLogFlops(2.0 * data.entries * sweeps + (with_ghosts ? 2.0 * data.halo->entries() : 0));
}

/// x <- x + M^-1 (b - P x), `applications` times, for the matrix P of the set-up.
PetscErrorCode iterate(PC pc, Vec b, Vec x, Guess guess, PetscInt applications) {
  Preconditioner& data = data_of(pc);
  if (data.failure) return Failure::spoil(pc, x);
  const std::int64_t lits = data.settings.lits;
  // Without ghosts nothing comes between the iterations, and the library passes sums from sweep to sweep.
  const std::int64_t most_at_once = data.halo ? 1 : std::numeric_limits<int>::max() / lits;
  for (std::int64_t left = std::int64_t{applications} * data.settings.its; left > 0; left -= most_at_once) {
    PetscCall(sweep(data, b, x, guess, static_cast<int>(std::min(left, most_at_once) * lits)));
    guess = Guess::given;
  }
  return PETSC_SUCCESS;
}

PetscErrorCode apply(PC pc, Vec b, Vec x) { return iterate(pc, b, x, Guess::zero, 1); }

PetscErrorCode apply_transpose(PC pc, Vec b, Vec x) {
  PetscBool is_known = PETSC_FALSE;
  PetscBool is_symmetric = PETSC_FALSE;
  PetscCall(MatIsSymmetricKnown(pc->pmat, &is_known, &is_symmetric));
  PetscCheck(is_known && is_symmetric && data_of(pc).settings.direction == Direction::symmetric, comm_of(pc),
             PETSC_ERR_SUP,
             "ksparse: the transpose needs symmetric sweeps and a matrix marked MAT_SYMMETRIC");
  return apply(pc, b, x);
}

/// As PCSOR does, it runs all the iterations and tests no tolerance.
PetscErrorCode apply_richardson(PC pc, Vec b, Vec x, Vec residual, PetscReal /*rtol*/, PetscReal /*abstol*/,
                                PetscReal /*dtol*/, PetscInt iterations, PetscBool from_zero, PetscInt* done,
                                PCRichardsonConvergedReason* reason) {
  *done = iterations;
  *reason = PCRICHARDSON_CONVERGED_ITS;
  if (data_of(pc).failure) return Failure::spoil(pc, x, reason);
  PetscObjectState state = 0;
  PetscCall(PetscObjectStateGet(object_of(pc->mat), &state));
  if (pc->mat == pc->pmat && state == pc->matstate) {
    return iterate(pc, b, x, from_zero ? Guess::zero : Guess::given, iterations);
  }
  // The smoother holds another matrix than the operator, so sweeps on b would solve another system.
  Vec correction = nullptr;
  PetscCall(VecDuplicate(x, &correction));
  if (from_zero) PetscCall(VecSet(x, 0));
  for (PetscInt iteration = 0; iteration < iterations; ++iteration) {
    PetscCall(MatResidual(pc->mat, b, x, residual));
    PetscCall(apply(pc, residual, correction));
    PetscCall(VecAXPY(x, 1, correction));
  }
  return VecDestroy(&correction);
}

PetscErrorCode set_from_options(PC pc, OptionItems items) {
  PetscCall(read_options(comm_of(pc), items, data_of(pc).settings));
  return reset(pc);
}

PetscErrorCode view(PC pc, PetscViewer viewer) {
  const Preconditioner& data = data_of(pc);
  PetscBool is_text = PETSC_FALSE;
  PetscCall(PetscObjectTypeCompare(object_of(viewer), PETSCVIEWERASCII, &is_text));
  if (!is_text) return PETSC_SUCCESS;
  PetscCall(print(viewer, data.settings));
  if (data.failure) return data.failure.print(viewer);
  return data.smoother ? print(viewer, data.smoother->summary()) : PETSC_SUCCESS;
}

PetscErrorCode destroy(PC pc) {
  delete &data_of(pc);
  pc->data = nullptr;
  return PETSC_SUCCESS;
}

}  // namespace

PetscErrorCode create_preconditioner(PC pc) {
  return guarded([&]() -> PetscErrorCode {
    pc->data = new Preconditioner;
    pc->ops->setfromoptions = set_from_options;
    pc->ops->setup = set_up;
    pc->ops->apply = apply;
    pc->ops->applytranspose = apply_transpose;
    pc->ops->applyrichardson = apply_richardson;
    pc->ops->view = view;
    pc->ops->reset = reset;
    pc->ops->destroy = destroy;
    return PETSC_SUCCESS;
  });
}

}  // namespace ksparse::petsc
