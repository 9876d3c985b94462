#include "multigrid.hpp"

#include "blocks.hpp"
#include "errors.hpp"
#include "failure.hpp"
#include "local.hpp"
#include "modes.hpp"
#include "option_reader.hpp"
#include "vectors.hpp"

#include <petsc/private/pcimpl.h>

#include <optional>
#include <sstream>

namespace ksparse::petsc {
namespace {

// In the order of the enumeration.
constexpr std::array smoothers{"auto", "gauss-seidel", "symmetric-gauss-seidel", "chebyshev"};
static_assert(smoothers.size() == static_cast<std::size_t>(MultigridSmoother::chebyshev) + 1);

struct MultigridPc {
  MultigridOptions options;
  int cycles = 1;
  std::optional<LocalMultigrid> multigrid;
  std::tuple<PetscObjectId, PetscInt, PetscInt> made_for;  // the near null space, the rows and the block size
  VectorRunner runner;
  Failure failure;

  static MultigridPc& of(PC pc) { return *static_cast<MultigridPc*>(pc->data); }

  static PetscErrorCode reset(PC pc) {
    of(pc).multigrid.reset();
    of(pc).runner = {};
    pc->setupcalled = PETSC_FALSE;
    return PETSC_SUCCESS;
  }

  PetscErrorCode load(PC pc) {
    LocalBlocks a;
    MatNullSpace space = nullptr;
    PetscObjectId id = 0;
    PetscInt block_size = 1;
    PetscCall(a.borrow(pc->pmat));
    PetscCall(MatGetBlockSize(pc->pmat, &block_size));
    PetscCall(MatGetNearNullSpace(pc->pmat, &space));
    if (space != nullptr) PetscCall(PetscObjectGetId(object_of(space), &id));
    const std::tuple wanted(id, a.own.count, block_size);
    if (std::exchange(made_for, wanted) != wanted) multigrid.reset();
    BorrowedModes modes;
    if (!multigrid && space != nullptr) PetscCall(modes.borrow(space));
    return failure.attempt(pc, a, "", [&] {
      MultigridOptions resolved = options;
      resolved.name = name_in_profiles(object_of(pc));
      if (block_size > 1) resolved.block_size = static_cast<int>(block_size);
      if (!multigrid) multigrid.emplace(resolved, modes.copy(a.own.count));
      multigrid->load(a.own);
    });
  }

  static PetscErrorCode set_up(PC pc) {
    const PetscErrorCode code = guarded([&] { return of(pc).load(pc); });
    // PETSc has noted the matrix as done, and would not call again.
    if (code != PETSC_SUCCESS) PetscCall(reset(pc));
    return code;
  }

  static PetscErrorCode apply(PC pc, Vec b, Vec x) {
    MultigridPc& data = of(pc);
    if (data.failure) return Failure::spoil(pc, x);
    return data.runner.run(b, nullptr, x, Access::overwrite, [&](const VectorRunner::Arrays& arrays) {
      data.multigrid->apply(arrays.input, arrays.output, data.cycles);
    });
  }

  // NOLINTNEXTLINE(readability-identifier-naming): PETSc's macros use this name
  static PetscErrorCode set_from_options(PC pc, OptionItems PetscOptionsObject) {
    const OptionReader reader{comm_of(pc), PetscOptionsObject};
    MultigridOptions& options = of(pc).options;
    double threshold = options.strength_threshold.value_or(-1);
    PetscOptionsHeadBegin(PetscOptionsObject, "ksparse multigrid options");
    PetscCall(reader.count("-pc_ksparse_multigrid_cycles", "Cycles in one application", 1, of(pc).cycles));
    PetscCall(
        reader.choice("-pc_ksparse_multigrid_smoother", "The levels' smoother", smoothers, options.smoother));
    PetscCall(reader.count("-pc_ksparse_multigrid_chebyshev_degree", "The degree of a Chebyshev smoother", 1,
                           options.chebyshev_degree));
    PetscCall(reader.number(
        "-pc_ksparse_multigrid_strength_threshold",
        "The share of the strongest coupling that makes one strong; a negative one chooses", threshold));
    PetscCall(reader.count("-pc_ksparse_multigrid_coarsest_rows",
                           "The most rows that are solved directly; 0 chooses", 0, options.coarsest_rows));
    PetscCall(reader.choice("-pc_ksparse_multigrid_precision", "The precision in which entries are kept",
                            precisions, options.precision));
    PetscOptionsHeadEnd();
    options.strength_threshold = threshold < 0 ? std::nullopt : std::optional(threshold);
    return reset(pc);
  }

  static PetscErrorCode view(PC pc, PetscViewer viewer) {
    const MultigridPc& data = of(pc);
    const MultigridOptions& options = data.options;
    PetscBool is_text = PETSC_FALSE;
    PetscCall(PetscObjectTypeCompare(object_of(viewer), PETSCVIEWERASCII, &is_text));
    if (!is_text) return PETSC_SUCCESS;
    PetscCall(PetscViewerASCIIPrintf(viewer,
                                     "  cycles = %d, smoother = %s, chebyshev_degree = %d, "
                                     "strength_threshold = %g, coarsest_rows = %d, precision = %s\n",
                                     data.cycles, name_of(smoothers, options.smoother),
                                     options.chebyshev_degree, options.strength_threshold.value_or(-1),
                                     options.coarsest_rows, name_of(precisions, options.precision)));
    if (data.failure) return data.failure.print(viewer);
    if (!data.multigrid) return PETSC_SUCCESS;
    return guarded([&]() -> PetscErrorCode {
      std::istringstream lines("on the first rank:\n" + to_string(data.multigrid->summary()));
      for (std::string line; std::getline(lines, line);)
        PetscCall(PetscViewerASCIIPrintf(viewer, "  %s\n", line.c_str()));
      const Loads loads = data.multigrid->loads();
      return PetscViewerASCIIPrintf(viewer, "  set-ups = %d, refreshes of values = %d\n", loads.set_ups,
                                    loads.refreshes);
    });
  }

  static PetscErrorCode destroy(PC pc) {
    delete &of(pc);
    pc->data = nullptr;
    return PETSC_SUCCESS;
  }
};

}  // namespace

PetscErrorCode create_multigrid(PC pc) {
  return guarded([&]() -> PetscErrorCode {
    pc->data = new MultigridPc;
    pc->ops->setfromoptions = MultigridPc::set_from_options;
    pc->ops->setup = MultigridPc::set_up;
    pc->ops->apply = MultigridPc::apply;
    pc->ops->view = MultigridPc::view;
    pc->ops->reset = MultigridPc::reset;
    pc->ops->destroy = MultigridPc::destroy;
    return PETSC_SUCCESS;
  });
}

}  // namespace ksparse::petsc
