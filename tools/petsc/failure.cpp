#include "failure.hpp"

#include "errors.hpp"
#include "runtime.hpp"
#include "scans.hpp"

#include <petsc/private/pcimpl.h>
#include <petscksp.h>
#include <ksparse/gauss_seidel/options.hpp>

#include <algorithm>
#include <cstring>
#include <limits>

namespace ksparse::petsc {
namespace {

/// A composite preconditioner never forgets that a part has failed, and GMRES then refuses every later solve.
/// So a part only writes its infinities, as PCSOR writes NaNs, and the outer solve ends on those.
PCFailedReason reason_of_failure(PC pc) {
  const bool is_part =
      has_prefix_with(object_of(pc), {"mg_levels_", "mg_fine_", "mg_coarse_", "sub_", "fieldsplit_"});
  return is_part ? PC_NOERROR : PC_FACTOR_NUMERIC_ZEROPIVOT;
}

}  // namespace

PetscErrorCode Failure::attempt(PC pc, LocalBlocks& a, const std::string& advice,
                                const std::function<void()>& set_up) {
  std::string misuse;
  message_.clear();
  try {
    start_kokkos();
    a.own.reach();
    set_up();
  } catch (const DiagonalError& error) {
    message_ =
        error.what() + (" (global row " + std::to_string(a.first_row + error.first_row())) + ")" + advice;
  } catch (const std::exception& error) {
    // A refusal of wild values is a numerical failure.
    (a.own.values != nullptr && has_wild_values(a.own) ? message_ : misuse) = error.what();
  }
  PetscCall(raise_together(comm_of(pc), pc->erroriffailure ? misuse + message_ : misuse));
  PetscCall(share_first(comm_of(pc), message_));
  pc->failedreason = *this ? reason_of_failure(pc) : PC_NOERROR;
  if (*this) PetscCall(PetscInfo(pc, "%s\n", message_.c_str()));
  return PETSC_SUCCESS;
}

PetscErrorCode Failure::spoil(PC pc, Vec x, PCRichardsonConvergedReason* reason) {
  // Chebyshev would estimate an infinite eigenvalue, scale by zero, and so hide the infinities.
  const bool may_be_hidden = reason == nullptr && has_prefix_with(object_of(pc), {"mg_levels_", "mg_fine_"});
  pc->failedreason = may_be_hidden ? PC_FACTOR_NUMERIC_ZEROPIVOT : reason_of_failure(pc);
  if (reason != nullptr && pc->failedreason != PC_NOERROR) {
    // KSPRICHARDSON takes this reason for its own, and would otherwise report convergence.
    const KSPConvergedReason failed = KSP_DIVERGED_PC_FAILED;
    static_assert(sizeof failed == sizeof *reason);
    std::memcpy(reason, &failed, sizeof failed);
  }
  PetscInt rows = 0;
  PetscScalar* values = nullptr;
  PetscCall(VecGetLocalSize(x, &rows));
  PetscCall(VecGetArrayWrite(x, &values));
  std::fill_n(values, rows, std::numeric_limits<PetscReal>::infinity());
  return VecRestoreArrayWrite(x, &values);
}

PetscErrorCode Failure::print(PetscViewer viewer) const {
  return PetscViewerASCIIPrintf(viewer, "  the set-up failed. %s\n", message_.c_str());
}

}  // namespace ksparse::petsc
