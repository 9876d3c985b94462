#pragma once

// A CPU's set-up of two sliced triangles at once. Rows in sweep order are far apart in the CSR arrays, and it
// waits for each only once.

#include <ksparse/storage/inspect.hpp>
#include <ksparse/storage/prefetch.hpp>
#include <ksparse/storage/slice_builder.hpp>
#include <ksparse/storage/sliced_matrix.hpp>

#include <utility>

namespace ksparse::detail {

/// Places each task's slices from its last to its first, so that a backward sweep reads upwards in memory.
template <class Device>
void reverse_tasks(const Slicing<Device>& slicing, const SliceDraft<Device>& draft) {
  for (const Stage& stage : slicing.tile_stages.empty() ? slicing.stages : slicing.tile_stages) {
    const auto start = [&](int task) {
      return stage.depth > 0 ? stage.first_slice + task * stage.depth
                             : slicing.task_starts(stage.first_task + task);
    };
    for (int task = 0; stage.depth != 1 && task < stage.tasks; ++task) {
      std::int64_t slot = draft.slot_starts(start(task));
      std::int64_t word = draft.word_starts(start(task));
      for (int s = start(task + 1) - 1; s >= start(task); --s) {
        const Slice& sizes = draft.pattern.slices(s);
        draft.slot_starts(s) = std::exchange(slot, slot + sizes.slot);
        draft.word_starts(s) = std::exchange(word, word + sizes.word);
      }
    }
  }
}

/// The lower and the upper one. `selection` has all but its part.
template <class Device>
std::array<SlicedPattern<Device>, 2> build_both_triangles(const SpaceOf<Device>& space, const Pattern& a,
                                                          const Slicing<Device>& slicing,
                                                          Selection selection) {
  const auto draft_of = [&](Part part) {
    selection.part = part;
    return SliceDraft<Device>(a, slicing, selection, slicing.positions);
  };
  std::array drafts{draft_of(Part::lower), draft_of(Part::upper)};
  const MeasureSlices& lower = drafts[0].measure;
  launch_on_lanes("KokkosSparse::sliced::measure[slices]", space, slicing.slices,
                  [&](const SimdLanes&, std::int64_t item) {
                    const int s = mapped(lower.row_order, item);
                    const auto found = survey_triangles(lower.source, lower.spans[s], slicing.positions);
                    for (int part = 0; part < 2; ++part) drafts[part].measure.record(s, found[part]);
                  });
  for (auto& draft : drafts) place_slices(space, slicing, draft);
  reverse_tasks(slicing, drafts[1]);
  const std::array writes{drafts[0].write(), drafts[1].write()};
  launch_on_lanes("KokkosSparse::sliced::write[slices]", space, slicing.slices,
                  [&](const SimdLanes&, std::int64_t item) {
                    const auto target = [s = mapped(lower.row_order, item)](const WriteSlices& write) {
                      const Slice slice = write.slices[s] = write.placed(s);
                      return SliceTarget{slice, write.words + slice.word, write.sources + slice.slot};
                    };
                    write_triangles(lower.source, {target(writes[0]), target(writes[1])});
                  });
  space.fence();
  return {drafts[0].pattern, drafts[1].pattern};
}

/// For a slicing that has all rows. Returns what hash_values would.
template <class Stored, class Device, class Value>
Count copy_both_triangles(const SpaceOf<Device>& space, const Slicing<Device>& slicing, const Pattern& a,
                          const Value* values, const SlicedMatrix<Stored, Device>& lower,
                          const SlicedMatrix<Stored, Device>& upper) {
  const std::array copies{lower.copier(slicing, a.row_offsets, values),
                          upper.copier(slicing, a.row_offsets, values)};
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
  const Share<Device> items(std::int64_t{slicing.slices} + slicing.whole.segments,
                            16);  // which share one atomic addition
  Count hash = 0;
  const auto kernel = [&](const SimdLanes& lanes, std::int64_t worker) {
    Count sum = 0;
    items.each(worker, [&](std::int64_t item) {
      if (item < slicing.slices) sum += hash_slice(lower.pattern.slices(mapped(copies[0].row_order, item)));
      for (const auto& copy : copies) copy(lanes, item);
    });
    add_to(hash, sum);
  };
  launch_on_lanes("KokkosSparse::sliced::copy_values", space, items.workers(), kernel,
                  lower.template copy_work<Value>() + upper.template copy_work<Value>());
  space.fence();
  return hash;
}

}  // namespace ksparse::detail
