#include "device.hpp"

#ifdef KSPARSE_PETSC_CUDA
#include <petscdevice.h>
#include <petscdevice_cuda.h>
#include <ksparse/backend/cuda/device.hpp>

#include <stdexcept>
#include <string>
#endif

namespace ksparse::petsc {

#ifdef KSPARSE_PETSC_CUDA
namespace {

void order_streams(cudaStream_t first, cudaStream_t second) {
  cudaEvent_t reached = nullptr;
  detail::check_cuda(cudaEventCreateWithFlags(&reached, cudaEventDisableTiming));
  detail::check_cuda(cudaEventRecord(reached, first));
  detail::check_cuda(cudaStreamWaitEvent(second, reached, 0));
  detail::check_cuda(cudaEventDestroy(reached));  // CUDA frees it once it has happened
}

}  // namespace

std::optional<int> petsc_gpu() {
  if (!PetscDeviceInitialized(PETSC_DEVICE_CUDA)) return std::nullopt;
  PetscDeviceContext context = nullptr;
  PetscDevice device = nullptr;
  PetscDeviceType type = PETSC_DEVICE_HOST;
  PetscInt number = 0;
  if (PetscDeviceContextGetCurrentContext(&context) != PETSC_SUCCESS ||
      PetscDeviceContextGetDevice(context, &device) != PETSC_SUCCESS ||
      PetscDeviceGetType(device, &type) != PETSC_SUCCESS ||
      PetscDeviceGetDeviceId(device, &number) != PETSC_SUCCESS)
    throw std::runtime_error("ksparse: PETSc does not name its GPU");
  return type == PETSC_DEVICE_CUDA ? std::optional<int>(number) : std::nullopt;
}

void order_after_petsc() {
  const int ours = Space().cuda_device();
  if (const int theirs = petsc_gpu().value_or(ours); theirs != ours) {
    throw std::runtime_error("ksparse: PETSc's arrays are on GPU " + std::to_string(theirs) +
                             " and Kokkos runs on GPU " + std::to_string(ours) +
                             "; see -device_select_cuda and KOKKOS_DEVICE_ID");
  }
  order_streams(PetscDefaultCudaStream, Space().cuda_stream());
}

void order_before_petsc() { order_streams(Space().cuda_stream(), PetscDefaultCudaStream); }
#else
std::optional<int> petsc_gpu() { return std::nullopt; }
void order_after_petsc() {}
void order_before_petsc() {}
#endif

}  // namespace ksparse::petsc
