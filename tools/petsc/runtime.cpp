#include "runtime.hpp"

#include "device.hpp"

#include <array>
#include <cstdlib>
#include <string>

#ifdef KOKKOS_ENABLE_OPENMP
#include <omp.h>
#endif

namespace ksparse::petsc {
namespace {

/// PETSc programs run a rank on each core, where OpenMP's default of a thread on each core would multiply.
void limit_threads() {
#ifdef KOKKOS_ENABLE_OPENMP
  int ranks = 1;
  MPI_Comm_size(MPI_COMM_WORLD, &ranks);
  if (ranks > 1 && std::getenv("OMP_NUM_THREADS") == nullptr) omp_set_num_threads(1);
#endif
}

int finish_kokkos(MPI_Comm /*comm*/, int /*key*/, void* /*value*/, void* /*state*/) {
  if (Kokkos::is_initialized()) Kokkos::finalize();
  return MPI_SUCCESS;
}

}  // namespace

void start_kokkos() {
  if (Kokkos::is_initialized()) return;
  limit_threads();
  // Its advice on binding threads would be printed by every rank, into the application's output.
  std::string program = "ksparse_petsc";
  std::string quiet = "--kokkos-disable-warnings";
  const std::optional<int> gpu = std::getenv("KOKKOS_DEVICE_ID") == nullptr ? petsc_gpu() : std::nullopt;
  std::string device = "--kokkos-device-id=" + std::to_string(gpu.value_or(0));
  std::array<char*, 4> arguments{program.data(), quiet.data(), gpu ? device.data() : nullptr, nullptr};
  int count = gpu ? 3 : 2;
  Kokkos::initialize(count, arguments.data());

  // PETSc may be finalised and started again, and Kokkos may not. MPI_Finalize begins by deleting the
  // attributes of MPI_COMM_SELF.
  int key = MPI_KEYVAL_INVALID;
  MPI_Comm_create_keyval(MPI_COMM_NULL_COPY_FN, finish_kokkos, &key, nullptr);
  MPI_Comm_set_attr(MPI_COMM_SELF, key, nullptr);
  MPI_Comm_free_keyval(&key);
}

}  // namespace ksparse::petsc
