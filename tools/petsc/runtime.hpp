#pragma once

namespace ksparse::petsc {

/// Starts Kokkos unless it is running, and then ends it at MPI_Finalize. Not collective.
void start_kokkos();

}  // namespace ksparse::petsc
