#pragma once

// The GPU of an execution space instance: selecting it, and what it says of itself.

#include <ksparse/backend/backend.hpp>
#include <ksparse/support/error.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#if CUDART_VERSION < 11080
#error "ksparse needs CUDA 11.8 or later"
#endif

namespace ksparse::detail {

void check_cuda(cudaError_t status);

/// Makes the instance's GPU current for a scope. A new thread starts on GPU 0, whichever Kokkos chose.
class OnDevice {
 public:
  explicit OnDevice(int device);
  explicit OnDevice(const Kokkos::Cuda& space) : OnDevice(space.cuda_device()) {}
  ~OnDevice();
  OnDevice(const OnDevice&) = delete;
  OnDevice& operator=(const OnDevice&) = delete;

 private:
  int previous_ = -1;  // if it was another
};

Machine describe_gpu(int device);

/// The library's own memory pool on a GPU. The default pool returns its memory at each synchronisation.
cudaMemPool_t temporary_pool(int device);

}  // namespace ksparse::detail
#endif
