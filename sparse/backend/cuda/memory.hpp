#pragma once

// Memory on CUDA that never makes the host wait for the whole stream.

#include <ksparse/backend/cuda/device.hpp>
#include <ksparse/support/memory.hpp>

#include <memory>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

template <class T>
class CudaTemporary {
 public:
  CudaTemporary(const Kokkos::Cuda& space, std::int64_t count) : space_(space) {
    if (count == 0) return;
    const OnDevice current(space);
    check_cuda(cudaMallocFromPoolAsync(&data_, count * sizeof(T), temporary_pool(space.cuda_device()),
                                       space.cuda_stream()));
  }
  ~CudaTemporary() {
    if (data_ == nullptr) return;
    const OnDevice current(space_);
    cudaFreeAsync(data_, space_.cuda_stream());
  }
  CudaTemporary(const CudaTemporary&) = delete;
  CudaTemporary& operator=(const CudaTemporary&) = delete;
  T* data() const { return static_cast<T*>(data_); }

 private:
  const Kokkos::Cuda& space_;
  void* data_ = nullptr;
};

/// Kernels write to pinned host memory, and the host waits for an event while later kernels go on.
template <class T>
class CudaMailbox {
 public:
  explicit CudaMailbox(const Kokkos::Cuda& space)
      : held_(uninitialised<decltype(held_)>("KokkosSparse::support::mailbox", space, sizeof(T))) {
    const OnDevice current(space);
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    posted_.reset(event);
  }

  T* data() { return reinterpret_cast<T*>(held_.data()); }
  void post(const Kokkos::Cuda& space) {
    const OnDevice current(space);
    check_cuda(cudaEventRecord(posted_.get(), space.cuda_stream()));
  }
  T collect() {
    check_cuda(cudaEventSynchronize(posted_.get()));
    return *data();
  }

 private:
  Kokkos::View<char*, Kokkos::CudaHostPinnedSpace> held_;
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> posted_{nullptr, cudaEventDestroy};
};

}  // namespace ksparse::detail
#endif
