#pragma once

// A few numbers that kernels write and the host reads, while a GPU goes on with later kernels.

#include <ksparse/support/memory.hpp>
#include <ksparse/support/sequence.hpp>

#include <memory>

namespace ksparse::detail {

template <class T, class Space, bool = is_gpu<Space>>
class Mailbox {
 public:
  T* data() { return &held_; }

  /// Marks the kernels launched so far as those that `collect` waits for.
  void post(const Space& space) { space.fence(); }
  T collect() const { return held_; }

 private:
  T held_{};
};

#ifdef KOKKOS_ENABLE_CUDA
template <class T, class Space>
class Mailbox<T, Space, true> {
 public:
  Mailbox() {
    cudaEvent_t event = nullptr;
    check_cuda(cudaEventCreateWithFlags(&event, cudaEventDisableTiming));
    posted_.reset(event);
  }

  T* data() { return reinterpret_cast<T*>(held_.data()); }
  void post(const Space& space) { check_cuda(cudaEventRecord(posted_.get(), space.cuda_stream())); }
  T collect() {
    check_cuda(cudaEventSynchronize(posted_.get()));
    return *data();
  }

 private:
  using Bytes = Kokkos::View<char*, Kokkos::CudaHostPinnedSpace>;
  Bytes held_ = uninitialised<Bytes>("KokkosSparse::support::mailbox", sizeof(T));
  std::unique_ptr<CUevent_st, cudaError_t (*)(cudaEvent_t)> posted_{nullptr, cudaEventDestroy};
};
#endif

}  // namespace ksparse::detail
