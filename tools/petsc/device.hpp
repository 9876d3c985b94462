#pragma once

// The GPU that PETSc and Kokkos share. Each keeps its own stream, and events order the two.

#include "petsc.hpp"

#include <ksparse/support/kokkos.hpp>

#include <optional>

#if defined(PETSC_HAVE_CUDA) && defined(KOKKOS_ENABLE_CUDA)
#define KSPARSE_PETSC_CUDA
#endif

namespace ksparse::petsc {

using Space = Kokkos::DefaultExecutionSpace;

/// PetscScalar, as kernels take it.
using Scalar =
    std::conditional_t<std::is_same_v<PetscScalar, PetscReal>, PetscReal, Kokkos::complex<PetscReal>>;
static_assert(sizeof(Scalar) == sizeof(PetscScalar));

/// Whether kernels can use PETSc's device arrays. If not, PETSc is asked for host arrays only.
#ifdef KSPARSE_PETSC_CUDA
inline constexpr bool shares_gpu = true;
#else
inline constexpr bool shares_gpu = false;
#endif

/// The number of the GPU that PETSc has started on, if kernels can share it.
std::optional<int> petsc_gpu();

/// Later kernels of Space() start after the work that PETSc has launched. The host does not wait. Throws if
/// the two are on different GPUs.
void order_after_petsc();

/// The reverse: PETSc's later work starts after the kernels launched on Space().
void order_before_petsc();

}  // namespace ksparse::petsc
