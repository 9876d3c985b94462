#pragma once

// Kernels over rows that are written once, for as many lanes to a row as the back end and the rows suit.

#include <ksparse/backend/cuda/groups.hpp>
#include <ksparse/backend/portable/groups.hpp>
#include <ksparse/backend/sequence.hpp>

namespace ksparse::detail {

template <class Device>
using Group = std::conditional_t<is_cuda<Device>, SubWarp, SingleLane>;

/// The rows of a launch, and the entries that they have in all.
struct Load {
  std::int64_t rows;
  std::int64_t entries;
};

/// Calls kernel(row) on each row. A CPU wakes its threads only for enough entries.
template <class Space, class Kernel>
void for_each_row(const std::string& label, const Space& space, Load load, const Kernel& kernel,
                  const Work& work = {}) {
  Sequence<Space>::run(label, space, work, [&](auto& sequence) {
    if constexpr (is_host<Space>) {
      const std::int64_t items = divide_up(load.rows + load.entries, HostConstants::entries_per_item);
      sequence.launch_threads(items, [&](std::int64_t item) {
        const Kernel own = kernel;  // in registers, whatever the stores may alias
        const std::int64_t run = divide_up(load.rows, items);
        for (std::int64_t row = item * run, end = lesser(load.rows, row + run); row < end; ++row) own(row);
      });
    } else {
      sequence.start_early();
      sequence.launch_threads(load.rows, kernel);
    }
  });
}

template <class Kernel>
struct OnSingleLane {
  Kernel kernel;
  KOKKOS_FORCEINLINE_FUNCTION void operator()(std::int64_t row) const { kernel(SingleLane{}, row); }
};

/// Calls kernel(group, row) on each row, in every lane of a Group.
template <class Space, class Kernel>
void share_each_row(const std::string& label, const Space& space, Load load, const Kernel& kernel,
                    const Work& work = {}) {
  if constexpr (is_cuda<Space>) {
    Sequence<Space>::run(label, space, work, [&](auto& sequence) {
      sequence.start_early();
      launch_on_sub_warps(sequence, load.rows, load.entries, kernel);
    });
  } else {
    for_each_row(label, space, load, OnSingleLane<Kernel>{kernel}, work);
  }
}

}  // namespace ksparse::detail
