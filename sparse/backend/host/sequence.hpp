#pragma once

// Sequences on CPU threads. A tool sees each sequence as one kernel.

#include <ksparse/backend/host/lanes.hpp>
#include <ksparse/backend/host/stages.hpp>
#include <ksparse/support/launch.hpp>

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

  template <class Kernel>
  void launch_threads(std::int64_t items, const Kernel& kernel) {
    launch_stages(
        1, [&](int) { return items; },
        [&](int, std::int64_t first, std::int64_t last) {
          for (std::int64_t item = first; item < last; ++item) kernel(item);
        });
  }

  /// Calls run_items(stage, first, last) on all of each stage's items. Stages of single items wake no thread.
  /// Kokkos' dynamic schedule is avoided: it starts with a barrier in which threads sleep, which can take
  /// longer than a colour.
  template <class CountItems, class RunItems>
  void launch_stages(int stages, const CountItems& count_items, const RunItems& run_items,
                     Barriers barriers = Barriers::between_stages, RequireIeeeArithmetic<RunItems> = {}) {
    SharedStages shared(stages, std::cref(count_items), std::cref(run_items), barriers, threads());
    run_workers(shared);
  }

 private:
  explicit HostSequence(const Space& space) : space_(space) {}

  /// All kernels share this one instance of Kokkos' templates.
  void run_workers(SharedStages& shared) const {
    if (shared.workers() == 1) return shared.work(0);
    Kokkos::RangePolicy<Space, Kokkos::IndexType<int>> policy(space_, 0, shared.workers());
    policy.set_chunk_size(1);
    run_unannounced(policy, [&](int worker) { shared.work(worker); });
  }

  const Space& space_;
};

}  // namespace ksparse::detail
