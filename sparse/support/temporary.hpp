#pragma once

// Work memory for one call, which neither waits for the device nor belongs to any object.

#include <ksparse/support/sequence.hpp>

#include <memory>

namespace ksparse::detail {

/// It may be dropped as soon as the kernels that use it have been launched on `space`.
template <class T, class Space, bool = is_gpu<Space>>
class Temporary {
 public:
  Temporary(const Space&, std::int64_t count) : data_(new T[count]) {}  // a CPU's launches return when done
  T* data() const { return data_.get(); }

 private:
  std::unique_ptr<T[]> data_;
};

#ifdef KOKKOS_ENABLE_CUDA
/// The library's own pool on a device. The default pool returns its memory at each synchronisation.
cudaMemPool_t temporary_pool(int device);

template <class T, class Space>
class Temporary<T, Space, true> {
 public:
  Temporary(const Space& space, std::int64_t count) : stream_(space.cuda_stream()) {
    if (count == 0) return;
    check_cuda(
        cudaMallocFromPoolAsync(&data_, count * sizeof(T), temporary_pool(space.cuda_device()), stream_));
  }
  ~Temporary() {
    if (data_ != nullptr) cudaFreeAsync(data_, stream_);
  }
  Temporary(const Temporary&) = delete;
  Temporary& operator=(const Temporary&) = delete;
  T* data() const { return static_cast<T*>(data_); }

 private:
  cudaStream_t stream_;
  void* data_ = nullptr;
};
#endif

}  // namespace ksparse::detail
