#pragma once

// Sequences on CPU threads. A tool sees each sequence as one kernel.

#include <ksparse/backend/host/lanes.hpp>
#include <ksparse/support/launch.hpp>

#include <atomic>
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

  /// The call through std::function lets all kernels share one instance of Kokkos' templates. Kokkos' dynamic
  /// schedule is avoided: it starts with a barrier in which threads sleep, which can take longer than a
  /// colour.
  void run_chunks(std::int64_t chunks, const std::function<void(std::int64_t)>& run_chunk) const {
    if (chunks == 1) return run_chunk(0);
    struct alignas(64) Run {
      std::atomic<std::int64_t> next;
      std::int64_t end;
    };
    const std::int64_t workers = lesser<std::int64_t>(threads(), chunks);
    Run runs[HostConstants::chunks_per_launch];
    for (std::int64_t k = 0; k < workers; ++k) {
      runs[k].next.store(chunks * k / workers, std::memory_order_relaxed);
      runs[k].end = chunks * (k + 1) / workers;
    }
    Kokkos::RangePolicy<Space, Kokkos::IndexType<std::int64_t>> policy(space_, 0, workers);
    policy.set_chunk_size(1);
    run_unannounced(policy, [&](std::int64_t worker) {
      for (std::int64_t k = 0; k < workers; ++k) {
        Run& run = runs[(worker + k) % workers];
        while (run.next.load(std::memory_order_relaxed) < run.end) {
          const std::int64_t chunk = run.next.fetch_add(1, std::memory_order_relaxed);
          if (chunk < run.end) run_chunk(chunk);
        }
      }
    });
  }

  const Space& space_;
};

}  // namespace ksparse::detail
