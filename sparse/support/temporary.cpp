#include <ksparse/support/temporary.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <map>
#include <mutex>

namespace ksparse::detail {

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
    std::uint64_t kept_bytes = 64 << 20;
    check_cuda(cudaMemPoolSetAttribute(pool, cudaMemPoolAttrReleaseThreshold, &kept_bytes));
  }
  return pool;
}

}  // namespace ksparse::detail
#endif
