#pragma once

// A smoother's entries off the diagonal, in sweep order.

#include <ksparse/ordering/layout.hpp>
#include <ksparse/storage/slice_builder.hpp>
#include <ksparse/storage/slice_kernel.hpp>

namespace ksparse::detail {

template <class Stored, class Device>
struct Triangles {
  SlicedMatrix<Stored, Device> lower;
  SlicedMatrix<Stored, Device> upper;
  SlicedMatrix<Stored, Device> fixed;  // ghosts, and rows outside the row set; under the caller's columns

  Triangles() = default;

  /// `selection` has all but its part.
  Triangles(const SpaceOf<Device>& space, const Pattern& a, const Slicing<Device>& slicing,
            Selection selection) {
    const auto build = [&](Part part, int operand_rows) {
      selection.part = part;
      return SlicedMatrix<Stored, Device>(build_sliced_pattern(space, a, slicing, selection, operand_rows));
    };
    lower = build(Part::lower, slicing.positions);
    upper = build(Part::upper, slicing.positions);
    if (slicing.positions < a.cols) fixed = build(Part::fixed, a.cols);
  }

  template <class Value>
  void copy_values(const SpaceOf<Device>& space, const Slicing<Device>& slicing, const Pattern& a,
                   const Value* values) const {
    for (const auto* part : {&lower, &upper, &fixed})
      part->copy_values(space, slicing, a.row_offsets, values);
  }

  /// The triangle whose x a sweep in this direction has already renewed, and the other one.
  const SlicedMatrix<Stored, Device>& behind(Travel travel) const {
    return travel == Travel::forward ? lower : upper;
  }
  const SlicedMatrix<Stored, Device>& ahead(Travel travel) const {
    return travel == Travel::forward ? upper : lower;
  }

  StorageSummary storage() const {
    return lower.pattern.summary + upper.pattern.summary + fixed.pattern.summary;
  }
  std::size_t bytes() const { return lower.bytes() + upper.bytes() + fixed.bytes(); }
};

/// Calls visit(stage) on each stage, in the direction of travel.
template <class Device, class Visit>
void each_stage(const Slicing<Device>& slicing, Travel travel, Visit visit) {
  const std::size_t count = slicing.stages.size();
  for (std::size_t s = 0; s < count; ++s)
    visit(slicing.stages[travel == Travel::forward ? s : count - 1 - s]);
}

constexpr const char* name_of(Travel travel) { return travel == Travel::forward ? "forward" : "backward"; }

}  // namespace ksparse::detail
