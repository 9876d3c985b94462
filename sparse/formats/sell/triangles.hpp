#pragma once

// A smoother's two triangles in SELL, with the rows permuted into sweep order.

#include <ksparse/formats/sell/builder.hpp>
#include <ksparse/formats/sell/kernel.hpp>

namespace ksparse::detail {

template <class Stored, class Device>
struct SellTriangles {
  static constexpr bool takes_blocks = true;
  static constexpr bool permutes_in_pass = false;

  SellMatrix<Stored, Device> lower;
  SellMatrix<Stored, Device> upper;

  SellTriangles(const SpaceOf<Device>& space, const TriangleSource<Device>& source) {
    const auto both = build_sell<2>(space, source.a, source.schedule, source.selection, source.schedule.size);
    lower = {space, both[0]};
    upper = {space, both[1]};
  }

  template <class Value>
  Count copy_values(const SpaceOf<Device>& space, const Schedule<Device>& schedule, const Pattern& a,
                    const Value* values, const Array<Count, Device>& tally) const {
    return copy_and_hash(space, schedule, a, values, tally, lower, upper);
  }

  const SellMatrix<Stored, Device>& operator[](Part part) const {
    return part == Part::lower ? lower : upper;
  }
  Work work(Part part, std::int64_t count) const { return (*this)[part].work(count); }
  std::int64_t partial_dots(const Schedule<Device>& schedule) const { return schedule.slices; }
  template <class Scalar>
  void prepare(const SpaceOf<Device>&) {}
  bool takes_vectors_singly() const { return has_far_columns(summary()); }
  StorageSummary summary() const { return lower.pattern.summary + upper.pattern.summary; }
  std::size_t bytes() const { return lower.bytes() + upper.bytes(); }
};

template <class Sequence, class Stored, class Device, class Scalar, class Formula>
void launch_pass(Sequence& sequence, const SellTriangles<Stored, Device>& a, const Schedule<Device>& schedule,
                 Pass pass, const Operand<Scalar>& x, const Formula& formula) {
  launch_sell(sequence, a[pass.part], schedule, pass, x, formula);
}

}  // namespace ksparse::detail
