#pragma once

// Launches of lane kernels: functors called as kernel(lanes, item) for each item of a range.

#include <ksparse/support/lanes.hpp>
#include <ksparse/support/launch.hpp>

#include <tuple>

#ifdef KOKKOS_ENABLE_CUDA
#include <ksparse/support/replays_cuda.hpp>
#endif

namespace ksparse::detail {

/// Dependent lane kernels under one label. This is the CPU's form, with a Kokkos launch for each.
template <class Space, bool = is_gpu<Space>>
class Sequence {
  static_assert(Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible,
                "ksparse runs on CPU back ends and on CUDA");

 public:
  static constexpr bool on_gpu = false;

  /// Lets `fill(sequence)` launch the kernels, which do `work` in all.
  template <class Fill>
  static void run(const std::string& label, const Space& space, const Work& work, Fill fill) {
    Sequence sequence(label, space, work);
    fill(sequence);
  }

  void start_early() {}
  int threads() const { return space_.concurrency(); }

  /// `share` is this kernel's part of the sequence's work.
  template <class Kernel>
  void launch(std::int64_t items, const Kernel& kernel, double share = 0) {
    if (items == 0) return;
    announce(work_ * share);
    // Threads start on equal runs of items and steal when done, which evens out uneven rows.
    Kokkos::RangePolicy<Space, Kokkos::Schedule<Kokkos::Dynamic>, Kokkos::IndexType<std::int64_t>> policy(
        space_, 0, items);
    policy.set_chunk_size(static_cast<int>(divide_up(items, chunks)));
    Kokkos::parallel_for(label_, policy, OnSimdLanes<Kernel>{kernel});
  }

 private:
  static constexpr int chunks = 256;

  template <class Kernel>
  struct OnSimdLanes {
    Kernel kernel;
    void operator()(std::int64_t item) const { kernel(SimdLanes{}, item); }
  };

  Sequence(const std::string& label, const Space& space, const Work& work)
      : label_(label), space_(space), work_(work) {}

  const std::string& label_;
  const Space& space_;
  Work work_;
};

#ifdef KOKKOS_ENABLE_CUDA
template <class Space>
class Sequence<Space, true> : public CudaSequence {};
#endif

/// The labelled sequences of one call, each added by `run(label, work, fill)`.
template <class Space, bool = is_gpu<Space>>
struct Steps {
  const Space& space;

  template <class Fill>
  void run(const std::string& label, const Work& work, Fill fill) {
    Sequence<Space>::run(label, space, work, fill);
  }
};

/// Runs calls that recur: `call(steps)` adds the sequences, and `key` holds all that their kernels' arguments
/// depend on. A CPU has nothing to remember.
template <class Space, bool = is_gpu<Space>>
struct Replays {
  template <class Call, class... Key>
  void run(const Space& space, const std::tuple<Key...>&, Call call) {
    Steps<Space> steps{space};
    call(steps);
  }
  void forget() {}
};

#ifdef KOKKOS_ENABLE_CUDA
template <class Space>
struct Replays<Space, true> : CudaReplays {};
#endif

/// A sequence of one kernel.
template <class Space, class Kernel>
void launch_on_lanes(const std::string& label, const Space& space, std::int64_t items, const Kernel& kernel,
                     const Work& work = {}) {
  Sequence<Space>::run(label, space, work, [&](auto& sequence) { sequence.launch(items, kernel, 1); });
}

}  // namespace ksparse::detail
