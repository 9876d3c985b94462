#pragma once

// The host's passes over the slices. Rows in sweep order are far apart in the CSR arrays, so both triangles
// are made from one reading of each row.

#include <ksparse/formats/sell/draft.hpp>

#include <array>

namespace ksparse::detail {

/// With two parts, `source` selects the lower triangle.
template <int Parts>
void measure_slice(const SelectedRows& source, int slice, Span span, int operand_rows,
                   const DraftView* drafts);
template <int Parts>
void write_slice(const SelectedRows& source, int slice, const DraftView* drafts);

/// Places each task's slices from its last to its first, so that a backward sweep reads upwards in memory.
template <class Device>
void reverse_tasks(const Schedule<Device>& schedule, const DraftView& draft) {
  for (const Stage& stage : schedule.tile_stages.empty() ? schedule.stages : schedule.tile_stages) {
    for (int task = 0; stage.depth != 1 && task < stage.tasks; ++task) {
      const Span slices = stage.slices_of(task, schedule.task_starts.data());
      std::int64_t slot = draft.slot_starts[slices.first];
      std::int64_t word = draft.word_starts[slices.first];
      for (int s = slices.first + slices.count - 1; s >= slices.first; --s) {
        draft.slot_starts[s] = std::exchange(slot, slot + draft.slices[s].slot);
        draft.word_starts[s] = std::exchange(word, word + draft.slices[s].word);
      }
    }
  }
}

template <int Parts, class Device>
void measure_slices(const SimdLanes&, const SellBuild<Parts, Device>& build) {
  const DraftView drafts[] = {build.drafts[0].view(), build.drafts[Parts - 1].view()};
  launch_on_lanes("KokkosSparse::sell::measure[slices]", build.space, build.schedule.slices,
                  [&](const SimdLanes&, std::int64_t item) {
                    const int s = mapped(data_or_null(build.schedule.row_order), item);
                    measure_slice<Parts>(build.sources[0], s, build.schedule.spans(s), build.operand_rows,
                                         drafts);
                  });
}

template <int Parts, class Device>
void write_slices(const SimdLanes&, const SellBuild<Parts, Device>& build) {
  const DraftView drafts[] = {build.drafts[0].view(), build.drafts[Parts - 1].view()};
  if (Parts == 2) reverse_tasks(build.schedule, drafts[1]);
  launch_on_lanes("KokkosSparse::sell::write[slices]", build.space, build.schedule.slices,
                  [&](const SimdLanes&, std::int64_t item) {
                    write_slice<Parts>(build.sources[0], mapped(data_or_null(build.schedule.row_order), item),
                                       drafts);
                  });
}

}  // namespace ksparse::detail
