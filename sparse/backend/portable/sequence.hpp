#pragma once

// A sequence is dependent kernels under one label. This is the interface that the other back ends have too.

#include <ksparse/backend/portable/lanes.hpp>
#include <ksparse/support/launch.hpp>

namespace ksparse::detail {

template <class Lanes, class Kernel>
struct OnLanes {
  Kernel kernel;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t item) const { kernel(Lanes{}, item); }
};

/// Each kernel is a Kokkos::parallel_for. A tool sees them one by one, and so is not told their work.
template <class Space>
class PortableSequence {
 public:
  using Lanes = SerialLanes;

  /// Lets `fill(sequence)` launch the kernels, which do `work` in all.
  template <class Fill>
  static void run(const std::string& label, const Space& space, const Work& /*work*/, Fill fill) {
    PortableSequence sequence(label, space);
    fill(sequence);
  }

  /// Lets the first kernel start before the previous launch has ended, where the back end can.
  void start_early() {}

  /// Calls kernel(lanes, item) on each item.
  template <class Kernel>
  void launch(std::int64_t items, const Kernel& kernel) {
    launch_threads(items, OnLanes<Lanes, Kernel>{kernel});
  }

  /// Calls kernel(item) on each item.
  template <class Kernel>
  void launch_threads(std::int64_t items, const Kernel& kernel, RequireIeeeArithmetic<Kernel> = {}) {
    if (items > 0) Kokkos::parallel_for(label_, range(space_, items), kernel);
  }

 private:
  PortableSequence(const std::string& label, const Space& space) : label_(label), space_(space) {}

  const std::string& label_;
  const Space& space_;
};

}  // namespace ksparse::detail
