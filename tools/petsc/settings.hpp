#pragma once

// The preconditioner's -pc_ksparse_* options, and what -ksp_view shows of them.

#include "local.hpp"

namespace ksparse::petsc {

struct Settings {
  GaussSeidelOptions smoother;
  Direction direction = Direction::symmetric;
  PetscInt its = 1;   ///< exchanges of the ghosts in one application
  PetscInt lits = 1;  ///< sweeps after each
};

/// Collective. Changes nothing if it refuses an option.
PetscErrorCode read_options(MPI_Comm comm, OptionItems items, Settings& settings);

PetscErrorCode print(PetscViewer viewer, const Settings& settings);
PetscErrorCode print(PetscViewer viewer, const LocalSmoother::Summary& summary);

}  // namespace ksparse::petsc
