#pragma once

namespace ksparse::petsc {

/// Starts Kokkos unless it is running, on PETSc's GPU if it has one, and then ends it at MPI_Finalize. Not
/// collective.
void start_kokkos();

}  // namespace ksparse::petsc
