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

/// The memory traffic and arithmetic of a launch.
struct Work {
  double bytes = 0;
  double flops = 0;

  Work operator*(double share) const { return {bytes * share, flops * share}; }
  Work operator+(const Work& other) const { return {bytes + other.bytes, flops + other.flops}; }
};

/// The work of `count` multiplications by each of `entries` entries, which take `bytes` in all.
template <class Stored>
Work matrix_work(double bytes, double entries, std::int64_t count) {
  return {bytes, (is_complex<Stored> ? 8 : 2) * entries * static_cast<double>(count)};
}

/// Tells a loaded tool the work of the next kernel.
inline void announce(const Work& work) {
  if (!Kokkos::Profiling::profileLibraryLoaded()) return;
  Kokkos::Profiling::markEvent("work:bytes=" + std::to_string(static_cast<std::int64_t>(work.bytes)) +
                               ",flops=" + std::to_string(static_cast<std::int64_t>(work.flops)));
}

/// Shows several launches, a replayed graph or a vendor call to a tool as one kernel.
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
