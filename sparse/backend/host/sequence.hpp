#pragma once

// Sequences on CPU threads. A tool sees each sequence as one kernel.

#include <ksparse/backend/host/lanes.hpp>
#include <ksparse/support/launch.hpp>

#include <functional>

namespace ksparse::detail {

template <class Space>
class HostSequence {
 public:
  using Lanes = SimdLanes;

  template <class Fill>
  static void run(const std::string& label, const Space& space, const Work& work, Fill fill) {
    const AnnouncedKernel announced(label, space, work);
    HostSequence sequence(space);
    fill(sequence);
  }

  void start_early() {}
  int threads() const { return space_.concurrency(); }

  template <class Kernel>
  void launch(std::int64_t items, const Kernel& kernel) {
    launch_threads(items, [&](std::int64_t item) { kernel(Lanes{}, item); });
  }

  /// Threads start on equal runs of items and steal when done, which evens out uneven rows. A single item
  /// wakes no thread.
  template <class Kernel>
  void launch_threads(std::int64_t items, const Kernel& kernel, RequireIeeeArithmetic<Kernel> = {}) {
    const auto run_chunk = [&,
                            size = divide_up(items, HostConstants::chunks_per_launch)](std::int64_t chunk) {
      for (std::int64_t item = chunk * size; item < lesser(items, (chunk + 1) * size); ++item) kernel(item);
    };
    if (items > 0)
      run_chunks(divide_up(items, divide_up(items, HostConstants::chunks_per_launch)), std::cref(run_chunk));
  }

 private:
  explicit HostSequence(const Space& space) : space_(space) {}

  /// The call through std::function lets all kernels share one instance of Kokkos' templates.
  void run_chunks(std::int64_t chunks, const std::function<void(std::int64_t)>& run_chunk) const {
    if (chunks == 1) return run_chunk(0);
    Kokkos::RangePolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>, Kokkos::IndexType<std::int64_t>> policy(
        space_, 0, chunks);
    policy.set_chunk_size(1);
    run_unannounced(policy, [&](std::int64_t chunk) { run_chunk(chunk); });
  }

  const Space& space_;
};

}  // namespace ksparse::detail
