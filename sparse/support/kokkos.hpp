#pragma once

// Kokkos and Kokkos Kernels, and every test of their versions and back ends.

#include <KokkosSparse_CrsMatrix.hpp>
#include <Kokkos_Core.hpp>

#include <cstdint>
#include <type_traits>

#if KOKKOS_VERSION < 30400
#error "ksparse needs Kokkos 3.4 or later"
#endif

/// Defined where Kokkos Kernels has <KokkosSparse_BsrMatrix.hpp>.
#if KOKKOS_VERSION >= 30600
#define KSPARSE_HAVE_BSR_MATRIX
#endif

/// Defined where Kokkos::Experimental::partition_space splits an OpenMP instance.
#if KOKKOS_VERSION >= 40000
#define KSPARSE_HAVE_PARTITIONS
#endif

/// Defined where Kokkos Kernels has SPMVHandle, and a Gauss-Seidel handle that takes a colouring algorithm.
#if KOKKOS_VERSION >= 40300
#define KSPARSE_HAVE_KERNELS_HANDLES
#endif

/// The namespace of Kokkos Kernels' Gauss-Seidel functions.
#if KOKKOS_VERSION >= 40600
#define KSPARSE_KERNELS_SMOOTHERS KokkosSparse
#else
#define KSPARSE_KERNELS_SMOOTHERS KokkosSparse::Experimental
#endif

/// Marks a header's function that has a KOKKOS_LAMBDA. nvcc copies such a lambda through pointers that each
/// file sets for itself when it makes one. If the function were inlined, the linker could pair it with
/// another file's launch, whose pointers are null.
#ifdef __NVCC__
#define KSPARSE_HAS_LAMBDA __attribute__((noinline, noclone))
#else
#define KSPARSE_HAS_LAMBDA
#endif

namespace ksparse {

/// The device of the precompiled types.
using DefaultDevice = Kokkos::DefaultExecutionSpace::device_type;

namespace detail {

template <class Device>
using SpaceOf = typename Device::execution_space;

/// Takes an execution space or a Kokkos::Device.
template <class Device>
inline constexpr bool is_gpu = !Kokkos::SpaceAccessibility<SpaceOf<Device>, Kokkos::HostSpace>::accessible;

/// Whether Kokkos has been finalised, after which it cannot start again. Before 3.7 it does not tell.
inline bool has_ended() {
#if KOKKOS_VERSION >= 30700
  return Kokkos::is_finalized();
#else
  return false;
#endif
}

/// Kokkos::parallel_for without its calls of the profiling hooks. It is the same in 3.4 to 5.0.
template <class Policy, class Functor>
void run_unannounced(const Policy& policy, const Functor& functor) {
  Kokkos::Impl::ParallelFor<Functor, Policy>(functor, policy).execute();
}

}  // namespace detail
}  // namespace ksparse
