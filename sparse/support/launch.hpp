#pragma once

// Policies for the library's launches, and what profiling tools are told of them.

#include <ksparse/support/kokkos.hpp>
#include <ksparse/support/scalar.hpp>

#include <string>

namespace ksparse::detail {

/// [0, count) on `space`. "Light weight" keeps CUDA launches off the constant buffer that all streams share.
template <class Space>
auto range(const Space& space, std::int64_t count) {
  return Kokkos::Experimental::require(
      Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>>(space, 0, count),
      Kokkos::Experimental::WorkItemProperty::HintLightWeight);
}

/// Deals [0, count) to a bounded number of workers: interleaved on a GPU, in runs on a CPU.
template <class Device>
class Share {
 public:
  explicit Share(std::int64_t count, std::int64_t run = 1 << 14) : count_(count), run_(run) {}

  std::int64_t workers() const {
    return is_gpu<Device> ? lesser(count_, gpu_workers) : divide_up(count_, run_);
  }

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t begin(std::int64_t worker) const {
    return is_gpu<Device> ? worker : worker * run_;
  }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t end(std::int64_t worker) const {
    return is_gpu<Device> ? count_ : lesser(count_, (worker + 1) * run_);
  }

  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each(std::int64_t worker, Visit visit) const {
    const std::int64_t last = end(worker);
    KSPARSE_UNROLL_BY_8
    for (std::int64_t k = begin(worker); k < last; k += is_gpu<Device> ? gpu_workers : 1) visit(k);
  }

 private:
  static constexpr std::int64_t gpu_workers = 1 << 18;
  std::int64_t count_;
  std::int64_t run_;
};

/// The memory traffic and arithmetic of a launch.
struct Work {
  double bytes = 0;
  double flops = 0;

  Work operator*(double share) const { return {bytes * share, flops * share}; }
  Work operator+(const Work& other) const { return {bytes + other.bytes, flops + other.flops}; }
};

/// Tells a loaded tool the work of the next kernel.
inline void announce(const Work& work) {
  if (!Kokkos::Profiling::profileLibraryLoaded()) return;
  Kokkos::Profiling::markEvent("work:bytes=" + std::to_string(static_cast<std::int64_t>(work.bytes)) +
                               ",flops=" + std::to_string(static_cast<std::int64_t>(work.flops)));
}

/// Shows work that does not go through Kokkos (a replayed graph, a vendor call) to a tool as one kernel.
class AnnouncedKernel {
 public:
  template <class Space>
  AnnouncedKernel(const std::string& label, const Space& space, const Work& work)
      : announced_(Kokkos::Profiling::profileLibraryLoaded()) {
    if (!announced_) return;
    announce(work);
    Kokkos::Profiling::beginParallelFor(label, Kokkos::Profiling::Experimental::device_id(space), &id_);
  }
  ~AnnouncedKernel() {
    if (announced_) Kokkos::Profiling::endParallelFor(id_);
  }
  AnnouncedKernel(const AnnouncedKernel&) = delete;
  AnnouncedKernel& operator=(const AnnouncedKernel&) = delete;

 private:
  bool announced_;
  std::uint64_t id_ = 0;
};

}  // namespace ksparse::detail
