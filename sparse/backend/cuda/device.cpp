#include <ksparse/backend/cuda/device.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <map>
#include <mutex>

namespace ksparse::detail {

void check_cuda(cudaError_t status) {
  if (status == cudaSuccess) return;
  cudaGetLastError();
  throw Error(std::string("ksparse: CUDA: ") + cudaGetErrorString(status));
}

OnDevice::OnDevice(int device) {
  int current = 0;
  check_cuda(cudaGetDevice(&current));
  if (current == device) return;
  check_cuda(cudaSetDevice(device));
  // GPU 0 may be only this thread's default, and selecting it again would make a context there.
  previous_ = current != 0 || Kokkos::Cuda().cuda_device() == 0 ? current : -1;
}

OnDevice::~OnDevice() {
  if (previous_ >= 0) cudaSetDevice(previous_);
}

Machine describe_gpu(int device) {
  int multiprocessors = 0;
  int cache_bytes = 0;
  check_cuda(cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device));
  check_cuda(cudaDeviceGetAttribute(&cache_bytes, cudaDevAttrL2CacheSize, device));
  return {Backend::cuda, multiprocessors, CudaConstants::usable_cache * cache_bytes};
}

cudaMemPool_t temporary_pool(int device) {
  static std::mutex mutex;
  static std::map<int, cudaMemPool_t> pools;
  const std::lock_guard lock(mutex);
  cudaMemPool_t& pool = pools[device];
  if (pool == nullptr) {
    cudaMemPoolProps properties{};
    properties.allocType = cudaMemAllocationTypePinned;
    properties.location = {cudaMemLocationTypeDevice, device};
    check_cuda(cudaMemPoolCreate(&pool, &properties));
    int reuses = 0;  // memory that another stream has yet to free, which would make this one wait for it
    check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolReuseAllowInternalDependencies, &reuses));
    std::uint64_t kept_bytes = CudaConstants::pooled_bytes;
    check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  }
  return pool;
}

}  // namespace ksparse::detail
#endif
