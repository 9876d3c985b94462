#pragma once

// The order of a sweep whose rows keep their places. They are cut into runs of whole slices, each swept in
// natural order. Over stripes the runs are coloured cyclically: a GPU's run is one slice, and a CPU's is a
// thread's share of a colour.

#include <ksparse/ordering/cycle.hpp>
#include <ksparse/storage/stripes.hpp>

namespace ksparse::detail {

struct Runs {
  int length = 0;  // in slices
  Cycle cycle{};
  std::vector<int> listed{};  // the runs by colour, if there is no cycle

  /// The first slice of a stage's task.
  int first_slice(const Stage& stage, int task) const {
    return listed.empty() ? stage.first_slice + task * cycle.period * length
                          : listed[stage.first_task + task] * length;
  }

  int colour(std::int64_t run) const {
    return static_cast<int>((run % cycle.period + cycle.period) * cycle.step % cycle.period);
  }
};

/// The choice knows the kind of device but not its threads, on which the order must not depend.
Runs choose_runs(const StripeShape& shape, const std::vector<int>& distances, bool on_gpu);

/// A stage for each colour. Its tasks are runs, `period` apart.
std::vector<Stage> list_stages(const StripeShape& shape, const Runs& runs);

/// The entries whose columns a sweep in this direction reaches before their rows.
StepLists list_steps(const StripeShape& shape, const std::vector<int>& distances, const Runs& runs,
                     Travel travel);

}  // namespace ksparse::detail
