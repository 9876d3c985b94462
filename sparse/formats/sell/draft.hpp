#pragma once

// A SellPattern under construction. One pass chooses each slice's form and size, and a second writes its
// columns.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/backend/tally.hpp>
#include <ksparse/formats/sell/slice_form.hpp>

namespace ksparse::detail {

/// What the passes need of a draft. `slot_starts` and `word_starts` hold each slice's sizes after the first
/// pass, and its starts in the second.
struct DraftView {
  Slice* slices;
  std::int64_t* entries;
  std::int64_t* slot_starts;
  std::int64_t* word_starts;
  Word* words;
  std::uint8_t* sources;

  KOKKOS_FORCEINLINE_FUNCTION void record(int s, Span span, const Survey& found) const {
    const Slice slice = slices[s] = choose_form(span, found);
    slot_starts[s] = slice.slot;
    word_starts[s] = slice.word;
    entries[s] = found.entries;
  }

  KOKKOS_FORCEINLINE_FUNCTION Slice placed(int s) const {
    Slice slice = slices[s];
    slice.slot = slot_starts[s];
    slice.word = word_starts[s];
    return slice;
  }
};

template <class Device>
struct SellDraft {
  SellPattern<Device> pattern;
  Array<std::int64_t, Device> entries;
  Array<std::int64_t, Device> slot_starts;
  Array<std::int64_t, Device> word_starts;

  /// The room that it borrows, in 64-bit words.
  static std::int64_t room(const Schedule<Device>& schedule) { return 3 * (schedule.slices + 1LL); }

  SellDraft() = default;
  SellDraft(const SpaceOf<Device>& space, const Schedule<Device>& schedule, std::int64_t* words)
      : entries(words, schedule.slices + 1LL),
        slot_starts(words + entries.size(), entries.size()),
        word_starts(words + 2 * entries.size(), entries.size()) {
    pattern.slices =
        uninitialised<Array<Slice, Device>>("KokkosSparse::sell::slices", space, schedule.slices);
    pattern.segment_starts = schedule.segment_starts;
  }

  DraftView view() const {
    return {pattern.slices.data(), entries.data(),       slot_starts.data(),
            word_starts.data(),    pattern.words.data(), pattern.sources.data()};
  }
};

/// The segments of the long rows, with `slot` counted from the first one's. Returns their slots.
template <class Device>
KSPARSE_HAS_LAMBDA std::int64_t measure_segments(const SpaceOf<Device>& space, const SelectedRows& source,
                                                 const Schedule<Device>& schedule,
                                                 const Array<Segment, Device>& segments) {
  const auto count = static_cast<std::int64_t>(segments.size());
  if (count == 0) return 0;
  const auto starts = schedule.segment_starts;
  const auto slots =
      uninitialised<Array<std::int64_t, Device>>("KokkosSparse::sell::sizes", space, count + 1);
  Kokkos::parallel_for(
      "KokkosSparse::sell::measure[segments]", range(space, count), KOKKOS_LAMBDA(std::int64_t s) {
        const auto position = static_cast<int>(
            partition_point(starts.size() - 1, [&](std::int64_t p) { return starts(p + 1) <= s; }));
        const int row = source.row(position);
        const std::int64_t begin = source.a.begin(row) + (s - starts(position)) * segment_length;
        int kept = 0;
        source.each(position, begin, lesser(begin + segment_length, source.a.end(row)),
                    [&](int, int) { ++kept; });
        segments(s) = {0, 0, begin, kept, position};
        slots(s) = kept;
      });
  const std::int64_t total = counts_to_starts(space, slots);
  Kokkos::parallel_for(
      "KokkosSparse::sell::place[segments]", range(space, count),
      KOKKOS_LAMBDA(std::int64_t s) { segments(s).slot = slots(s); });
  space.fence();
  return total;
}

/// All that comes between the two passes over the slices: it takes room, and writes the segments.
template <class Device>
KSPARSE_HAS_LAMBDA void place_slices(const SpaceOf<Device>& space, const Schedule<Device>& schedule,
                                     const SelectedRows& source, SellDraft<Device>& draft) {
  SellPattern<Device>& pattern = draft.pattern;
  const auto slices = pattern.slices;
  const auto entries = draft.entries;
  const auto by_form = make_tally<Device>(space, {0, 0, 0});
  const Share<Device> share(schedule.slices);
  Kokkos::parallel_for(
      "KokkosSparse::sell::count_forms", range(space, share.workers()), KOKKOS_LAMBDA(std::int64_t worker) {
        Count totals[3] = {};
        share.each(worker, [&](std::int64_t s) { totals[static_cast<int>(slices(s).form)] += entries(s); });
        for (int form = 0; form < 3; ++form) add_to(by_form(form), totals[form]);
      });
  const std::int64_t slots = counts_to_starts(space, draft.slot_starts);
  const std::int64_t word_count = counts_to_starts(space, draft.word_starts);
  const auto segments = pattern.segments =
      uninitialised<Array<Segment, Device>>("KokkosSparse::sell::segments", space, schedule.whole.segments);
  const std::int64_t segment_slots = measure_segments(space, source, schedule, segments);

  const auto words = pattern.words = with_spare<Word, Device>(
      "KokkosSparse::sell::words", space, word_count + segment_slots, HostConstants::prefetch_entries);
  pattern.sources = uninitialised<Array<std::uint8_t, Device>>("KokkosSparse::sell::sources", space, slots);
  const auto segment_sources = pattern.segment_sources =
      uninitialised<Array<std::uint16_t, Device>>("KokkosSparse::sell::sources", space, segment_slots);
  Kokkos::parallel_for(
      "KokkosSparse::sell::write[segments]", range(space, segments.size()), KOKKOS_LAMBDA(std::int64_t s) {
        Segment& segment = segments(s);
        std::int64_t at = segment.slot;
        segment.slot = slots + at;
        segment.word = word_count + at;
        const std::int64_t end =
            lesser(segment.source + segment_length, source.a.end(source.row(segment.position)));
        source.each(segment.position, segment.source, end, [&](int k, int column) {
          segment_sources(at) = static_cast<std::uint16_t>(k);
          words(word_count + at++) = column;
        });
      });

  const auto found = to_host(space, by_form);
  const auto kept = [&](Form form) { return static_cast<std::int64_t>(found[static_cast<int>(form)]); };
  pattern.summary = {kept(Form::shared), kept(Form::narrow), kept(Form::wide), segment_slots, 0};
  pattern.summary.padding = slots + segment_slots - pattern.summary.entries();
}

/// The parts that are built together.
template <int Parts, class Device>
struct SellBuild {
  const SpaceOf<Device>& space;
  const Schedule<Device>& schedule;
  int operand_rows;
  Array<char, Device> idle;  // memory that it may overwrite
  SelectedRows sources[Parts];
  SellDraft<Device> drafts[Parts];

  void place() {
    for (int part = 0; part < Parts; ++part) place_slices(space, schedule, sources[part], drafts[part]);
  }
};

}  // namespace ksparse::detail
