#pragma once

// A smoother's two triangles in SELL, with the rows permuted into sweep order.

#include <ksparse/formats/inspect.hpp>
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
    if constexpr (is_host<Device>) {
      if (schedule.size == a.rows) return copy_and_hash(space, schedule, a, values);
    }
    launch_on_lanes("KokkosSparse::sell::copy_values", space,
                    2 * (std::int64_t{schedule.slices} + schedule.whole.segments),
                    Alternating<CopyValues<Stored, Value>>{{lower.copier(schedule, a.row_offsets, values),
                                                            upper.copier(schedule, a.row_offsets, values)}},
                    lower.template copy_work<Value>() + upper.template copy_work<Value>());
    return hash_values(space, a, values, tally);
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

 private:
  /// In one pass. The slices go in the order of their rows, so hashing a little ahead streams those into the
  /// cache.
  template <class Value>
  Count copy_and_hash(const SpaceOf<Device>& space, const Schedule<Device>& schedule, const Pattern& a,
                      const Value* values) const {
    const std::array copies{lower.copier(schedule, a.row_offsets, values),
                            upper.copier(schedule, a.row_offsets, values)};
    constexpr int run = 16;  // slices
    const Share<Device> items(std::int64_t{schedule.slices} + schedule.whole.segments, run);
    const auto first_hashed = [&](std::int64_t worker) {
      const std::int64_t slice = worker == 0 ? 0 : lesser<std::int64_t>((worker + 1) * run, schedule.slices);
      return a.begin(slice * a.rows / schedule.slices);
    };
    Count hash = 0;
    const auto kernel = [&](const SimdLanes& lanes, std::int64_t worker) {
      add_to(hash, hash_run(values, first_hashed(worker), first_hashed(worker + 1)));
      items.each(worker, [&](std::int64_t item) {
        for (const auto& copy : copies) copy(lanes, item);
      });
    };
    launch_on_lanes("KokkosSparse::sell::copy_values", space, items.workers(), kernel,
                    lower.template copy_work<Value>() + upper.template copy_work<Value>());
    space.fence();
    return hash;
  }
};

template <class Sequence, class Stored, class Device, class Scalar, class Formula>
void launch_pass(Sequence& sequence, const SellTriangles<Stored, Device>& a, const Schedule<Device>& schedule,
                 Pass pass, const Operand<Scalar>& x, const Formula& formula) {
  launch_sell(sequence, a[pass.part], schedule, pass, x, formula);
}

}  // namespace ksparse::detail
