#pragma once

// A smoother's entries off the diagonal: sliced in sweep order, in stripes, or in lists.

#include <ksparse/ordering/layout.hpp>
#include <ksparse/storage/both_triangles.hpp>
#include <ksparse/storage/list_kernel.hpp>
#include <ksparse/storage/stripe_fill.hpp>
#include <ksparse/storage/stripe_kernel.hpp>

#include <optional>

namespace ksparse::detail {

/// The triangle whose x a sweep in this direction has already renewed, and the other one.
constexpr Part behind(Travel travel) { return travel == Travel::forward ? Part::lower : Part::upper; }
constexpr Part ahead(Travel travel) { return travel == Travel::forward ? Part::upper : Part::lower; }

constexpr const char* name_of(Travel travel) { return travel == Travel::forward ? "forward" : "backward"; }

/// Calls visit(stage) on each stage, in the direction of travel.
template <class Device, class Visit>
void each_stage(const Slicing<Device>& slicing, Travel travel, Visit visit) {
  const std::size_t count = slicing.stages.size();
  for (std::size_t s = 0; s < count; ++s)
    visit(slicing.stages[travel == Travel::forward ? s : count - 1 - s]);
}

template <class Stored, class Device>
struct Triangles {
  SlicedMatrix<Stored, Device> lower;
  SlicedMatrix<Stored, Device> upper;
  SlicedMatrix<Stored, Device> fixed;    // ghosts, and rows outside the row set; under the caller's columns
  StripeMatrix<Stored, Device> stripes;  // instead of `lower` and `upper`, if not empty
  ListMatrix<Stored, Device> lists;      // the same
  StepLists lower_steps;
  StepLists upper_steps;

  Triangles() = default;

  /// `selection` has all but its part.
  Triangles(const SpaceOf<Device>& space, const Pattern& a, const Slicing<Device>& slicing,
            Selection selection) {
    const auto build = [&](Part part, int operand_rows) {
      selection.part = part;
      return SlicedMatrix<Stored, Device>(build_sliced_pattern(space, a, slicing, selection, operand_rows));
    };
    if constexpr (is_gpu<Device>) {
      lower = build(Part::lower, slicing.positions);
      upper = build(Part::upper, slicing.positions);
    } else {
      const auto both = build_both_triangles(space, a, slicing, selection);
      lower = SlicedMatrix<Stored, Device>(both[0]);
      upper = SlicedMatrix<Stored, Device>(both[1]);
    }
    if (slicing.positions < a.cols) fixed = build(Part::fixed, a.cols);
  }

  Triangles(const SpaceOf<Device>& space, const Pattern& a, const StripePattern<Device>& pattern,
            const Runs& runs)
      : stripes(pattern),
        lower_steps(list_steps(pattern.shape, pattern.distances, runs, Travel::forward)),
        upper_steps(list_steps(pattern.shape, pattern.distances, runs, Travel::backward)) {
    slice_ghosts(space, a);
  }

  Triangles(const SpaceOf<Device>& space, const Pattern& a, const Runs& runs)
      : lists(a, runs.listed, runs.length) {
    slice_ghosts(space, a);
  }

  /// For rows that keep their places, none of which is long.
  void slice_ghosts(const SpaceOf<Device>& space, const Pattern& a) {
    if (a.rows == a.cols) return;
    fixed = SlicedMatrix<Stored, Device>(
        build_sliced_pattern(space, a, slice_by_node<Device>(space, a, longest_short_row, 1),
                             {Part::fixed, nullptr, a.rows}, a.cols));
  }

  /// Returns the fingerprint of the values, and so waits for `space`.
  template <class Value>
  Count copy_values(const SpaceOf<Device>& space, const Slicing<Device>& slicing, const Pattern& a,
                    const Value* values, const Array<Count, Device>& tally) {
    fixed.copy_values(space, slicing, a.row_offsets, values);
    if (!stripes.empty()) return fill_stripes(space, stripes, a.row_offsets, values, tally);
    if constexpr (!is_gpu<Device>) {
      if (!lists.empty()) return lists.copy_values(space, a, values);
      if (slicing.positions == a.rows) return copy_both_triangles(space, slicing, a, values, lower, upper);
    }
    for (const auto* part : {&lower, &upper}) part->copy_values(space, slicing, a.row_offsets, values);
    return hash_values(space, a, values, tally);
  }

  /// Adds a pass over a part to a sequence: stage by stage in a direction, or all rows at once without one.
  template <int Width, class Sequence, class Scalar, class Update>
  void launch(Sequence& sequence, Part part, const Slicing<Device>& slicing, std::optional<Travel> travel,
              const Operand<Scalar>& x, const Update& update) const {
    if constexpr (is_tuned<Update>) {
      if (is_striped(part))
        return launch_striped<Width>(sequence, part, slicing, travel.has_value(), x, update);
    }
    if constexpr (is_tuned<Update> && !is_gpu<Device> && Width <= 2) {
      if (is_listed(part)) {
        const Travel way = part == Part::lower ? Travel::forward : Travel::backward;
        return each_stage(slicing, way, [&](const Stage& stage) {
          launch_lists<Width>(sequence, lists, stage, way, travel.has_value(), x, update);
        });
      }
    }
    const auto run = [&](const Stage& stage) {
      launch_stage<Width>(sequence, sliced(part), slicing, stage, travel.value_or(Travel::forward), x,
                          update);
    };
    travel ? each_stage(slicing, *travel, run) : run(slicing.whole);
  }

  /// Stripes always go stage by stage.
  template <int Width, class Sequence, class Scalar, class Update>
  void launch_striped(Sequence& sequence, Part part, const Slicing<Device>& slicing, bool is_sweep,
                      const Operand<Scalar>& x, const Update& update) const {
    const StepLists& steps = part == Part::lower ? lower_steps : upper_steps;
    const Travel travel = part == Part::lower ? Travel::forward : Travel::backward;
    const StripeShape& shape = stripes.pattern.shape;
    each_stage(slicing, travel, [&](const Stage& stage) {
      const StripePass<Stored, Scalar> pass{
          shape,  stripes.values.data(),      x, stage.first_slice, static_cast<int>(steps.slices.size()),
          travel, is_sweep && shape.near != 0};
      launch_stripes<Width>(sequence, pass, steps, stage, update);
    });
  }

  bool is_striped(Part part) const { return !stripes.empty() && part != Part::fixed; }
  bool is_listed(Part part) const { return !lists.empty() && part != Part::fixed; }
  const SlicedMatrix<Stored, Device>& sliced(Part part) const {
    return part == Part::lower ? lower : part == Part::upper ? upper : fixed;
  }
  Work work(Part part, std::int64_t count) const {
    return is_striped(part)  ? stripes.work(count)
           : is_listed(part) ? lists.work(count)
                             : sliced(part).work(count);
  }

  StorageSummary storage() const {
    return lower.pattern.summary + upper.pattern.summary + fixed.pattern.summary + stripes.pattern.summary +
           lists.summary;
  }
  std::size_t bytes() const {
    return lower.bytes() + upper.bytes() + fixed.bytes() + stripes.bytes() + lists.bytes();
  }
};

}  // namespace ksparse::detail
