#pragma once

// The host's passes over the slices. Rows in sweep order are far apart in the CSR arrays, so each is read
// once: the first pass makes all parts' slices in a staging area, and the second only moves them to their
// places.

#include <ksparse/formats/sell/draft.hpp>

#include <array>
#include <atomic>

namespace ksparse::detail {

/// A staged slice has each part's words and then its sources.
struct StagingArea {
  char* bytes;
  std::int64_t* starts;  // of each slice
  std::atomic<std::int64_t>* used;

  /// An entry takes up to 4 bytes for its column, 1 for its source, and 1 in the header.
  static constexpr std::int64_t room(std::int64_t entries, std::int64_t slices) {
    return 6 * entries + 96 * slices;
  }
};

/// Stages and records the slices order[first], ... order[last - 1]. With two parts, `source` selects the
/// lower triangle.
template <int Parts>
void stage_slices(const SelectedRows& source, const Span* spans, const int* order, int first, int last,
                  int operand_rows, const DraftView* drafts, const StagingArea& area);
void move_staged_slice(const StagingArea& area, int slice, const DraftView* drafts, int parts);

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
void build_slices(const SimdLanes&, SellBuild<Parts, Device>& build) {
  const Schedule<Device>& schedule = build.schedule;
  const std::int64_t room =
      StagingArea::room(build.sources[0].a.entries, std::int64_t{Parts} * schedule.slices);
  const auto bytes =
      static_cast<std::int64_t>(build.idle.size()) >= room
          ? build.idle
          : uninitialised<Array<char, Device>>("KokkosSparse::sell::staged", build.space, room);
  const auto starts =
      uninitialised<Array<std::int64_t, Device>>("KokkosSparse::sell::staged", build.space, schedule.slices);
  std::atomic<std::int64_t> used{0};
  const StagingArea area{bytes.data(), starts.data(), &used};
  const int* order = data_or_null(schedule.row_order);
  const auto views = [&] { return std::array{build.drafts[0].view(), build.drafts[Parts - 1].view()}; };

  auto drafts = views();
  const Share<Device> runs(schedule.slices, 16);
  launch_on_lanes("KokkosSparse::sell::stage[slices]", build.space, runs.workers(),
                  [&](const SimdLanes&, std::int64_t run) {
                    stage_slices<Parts>(build.sources[0], schedule.spans.data(), order,
                                        static_cast<int>(runs.begin(run)), static_cast<int>(runs.end(run)),
                                        build.operand_rows, drafts.data(), area);
                  });
  build.place();
  drafts = views();
  if (Parts == 2) reverse_tasks(schedule, drafts[1]);
  launch_on_lanes("KokkosSparse::sell::write[slices]", build.space, schedule.slices,
                  [&](const SimdLanes&, std::int64_t item) {
                    move_staged_slice(area, mapped(order, item), drafts.data(), Parts);
                  });
  build.space.fence();
}

}  // namespace ksparse::detail
