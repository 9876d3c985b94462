#pragma once

// A smoother's two triangles in SELL, with the rows permuted into sweep order.

#include <ksparse/backend/host/prefetch.hpp>
#include <ksparse/formats/inspect.hpp>
#include <ksparse/formats/sell/builder.hpp>
#include <ksparse/formats/sell/kernel.hpp>

namespace ksparse::detail {

template <class Stored, class Device>
struct SellTriangles {
  static constexpr bool takes_blocks = true;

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
    for (const auto* part : {&lower, &upper}) part->copy_values(space, schedule, a.row_offsets, values);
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
  /// In one pass, since a CPU waits for each row that it reads.
  template <class Value>
  Count copy_and_hash(const SpaceOf<Device>& space, const Schedule<Device>& schedule, const Pattern& a,
                      const Value* values) const {
    const std::array copies{lower.copier(schedule, a.row_offsets, values),
                            upper.copier(schedule, a.row_offsets, values)};
    const auto hash_slice = [&](const Slice& slice) {
      const auto row = [&](int lane) { return mapped(copies[0].rows, slice.first + lane); };
      for (int lane = 0; lane < slice.lanes; ++lane)
        prefetch_row(values + a.begin(row(lane)),
                     static_cast<int>(lesser<std::int64_t>(a.length(row(lane)), longest_short_row)));
      Count sum = 0;
      for (int lane = 0; lane < slice.lanes; ++lane) {
        for (std::int64_t k = a.begin(row(lane)), end = a.end(row(lane)); k < end; ++k)
          sum += hash_of(values[k], k);
      }
      return sum;
    };
    constexpr int items_per_addition = 16;
    const Share<Device> items(std::int64_t{schedule.slices} + schedule.whole.segments, items_per_addition);
    Count hash = 0;
    const auto kernel = [&](const SimdLanes& lanes, std::int64_t worker) {
      Count sum = 0;
      items.each(worker, [&](std::int64_t item) {
        if (item < schedule.slices)
          sum += hash_slice(lower.pattern.slices(mapped(copies[0].row_order, item)));
        for (const auto& copy : copies) copy(lanes, item);
      });
      add_to(hash, sum);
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
