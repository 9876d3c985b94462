#pragma once

// Builds a SlicedPattern: one pass chooses each slice's form and size, and a second writes its columns.

#include <ksparse/storage/slice_passes.hpp>
#include <ksparse/support/sequence.hpp>
#include <ksparse/support/tally.hpp>

namespace ksparse::detail {

/// `slot_starts` and `word_starts` hold each slice's sizes after the first pass, and its starts in the
/// second.
struct SlicePass {
  SelectedRows source;
  const int* row_order;
  Slice* slices;
  std::int64_t* slot_starts;
  std::int64_t* word_starts;
};

struct MeasureSlices : SlicePass {
  const Span* spans;
  int operand_rows;
  int* entries;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const int s = mapped(row_order, item);
    const Survey found = survey_slice(lanes, source, spans[s], operand_rows);
    if (lanes.leads()) record(s, found);
  }

  KOKKOS_FORCEINLINE_FUNCTION void record(int s, const Survey& found) const {
    const Slice slice = slices[s] = choose_form(spans[s], found);
    slot_starts[s] = slice.slot;
    word_starts[s] = slice.word;
    entries[s] = found.entries;
  }
};

struct WriteSlices : SlicePass {
  Word* words;
  std::uint8_t* sources;

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const int s = mapped(row_order, item);
    const Slice slice = placed(s);
    lanes.meet();
    if (lanes.leads()) slices[s] = slice;
    if (slice.slots > 0) write_slice(lanes, source, slice, words + slice.word, sources + slice.slot);
  }

  KOKKOS_FORCEINLINE_FUNCTION Slice placed(int s) const {
    Slice slice = slices[s];
    slice.slot = slot_starts[s];
    slice.word = word_starts[s];
    return slice;
  }
};

/// The segments of the long rows, with `slot` counted from the first one's. Returns their slots.
template <class Device>
std::int64_t measure_segments(const SpaceOf<Device>& space, const SelectedRows& source,
                              const Slicing<Device>& slicing, const Array<Segment, Device>& segments) {
  const auto count = static_cast<std::int64_t>(segments.size());
  if (count == 0) return 0;
  const auto starts = slicing.segment_starts;
  const auto slots = uninitialised<Array<std::int64_t, Device>>("KokkosSparse::sliced::sizes", count + 1);
  Kokkos::parallel_for(
      "KokkosSparse::sliced::measure[segments]", range(space, count), KOKKOS_LAMBDA(std::int64_t s) {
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
      "KokkosSparse::sliced::place[segments]", range(space, count),
      KOKKOS_LAMBDA(std::int64_t s) { segments(s).slot = slots(s); });
  space.fence();
  return total;
}

/// A pattern under construction.
template <class Device>
struct SliceDraft {
  SlicedPattern<Device> pattern;
  Array<int, Device> entries;
  Array<std::int64_t, Device> slot_starts;
  Array<std::int64_t, Device> word_starts;
  MeasureSlices measure;

  /// `operand_rows` is the length of the vectors that the storage will multiply.
  SliceDraft(const Pattern& a, const Slicing<Device>& slicing, const Selection& selection, int operand_rows)
      : entries(uninitialised<decltype(entries)>("KokkosSparse::sliced::sizes", slicing.slices)),
        slot_starts(uninitialised<decltype(slot_starts)>("KokkosSparse::sliced::sizes", slicing.slices + 1)),
        word_starts(uninitialised<decltype(word_starts)>("KokkosSparse::sliced::sizes", slicing.slices + 1)) {
    pattern.slices = uninitialised<Array<Slice, Device>>("KokkosSparse::sliced::slices", slicing.slices);
    pattern.segment_starts = slicing.segment_starts;
    measure = {{{a, selection, data_or_null(slicing.rows)},
                data_or_null(slicing.row_order),
                pattern.slices.data(),
                slot_starts.data(),
                word_starts.data()},
               slicing.spans.data(),
               operand_rows,
               entries.data()};
  }

  WriteSlices write() const { return {measure, pattern.words.data(), pattern.sources.data()}; }
};

/// All that comes between the two passes over the slices: it takes room, and writes the segments.
template <class Device>
void place_slices(const SpaceOf<Device>& space, const Slicing<Device>& slicing, SliceDraft<Device>& draft) {
  SlicedPattern<Device>& pattern = draft.pattern;
  const SelectedRows source = draft.measure.source;
  const auto slices = pattern.slices;
  const auto entries = draft.entries;
  const auto by_form = make_tally<Device>(space, {0, 0, 0});
  const Share<Device> share(slicing.slices);
  Kokkos::parallel_for(
      "KokkosSparse::sliced::count_forms", range(space, share.workers()), KOKKOS_LAMBDA(std::int64_t worker) {
        Count totals[3] = {};
        share.each(worker, [&](std::int64_t s) { totals[static_cast<int>(slices(s).form)] += entries(s); });
        for (int form = 0; form < 3; ++form) add_to(by_form(form), totals[form]);
      });
  const std::int64_t slots = counts_to_starts(space, draft.slot_starts);
  const std::int64_t word_count = counts_to_starts(space, draft.word_starts);
  const auto segments = pattern.segments =
      uninitialised<Array<Segment, Device>>("KokkosSparse::sliced::segments", slicing.whole.segments);
  const std::int64_t segment_slots = measure_segments(space, source, slicing, segments);

  const auto words = pattern.words = uninitialised<Array<Word, Device>>(
      "KokkosSparse::sliced::words", word_count + segment_slots + (is_gpu<Device> ? 0 : column_lead));
  if constexpr (!is_gpu<Device>)
    pattern.words =
        Kokkos::subview(words, std::pair<std::int64_t, std::int64_t>(0, word_count + segment_slots));
  pattern.sources = uninitialised<Array<std::uint8_t, Device>>("KokkosSparse::sliced::sources", slots);
  const auto segment_sources = pattern.segment_sources =
      uninitialised<Array<std::uint16_t, Device>>("KokkosSparse::sliced::sources", segment_slots);
  Kokkos::parallel_for(
      "KokkosSparse::sliced::write[segments]", range(space, segments.size()), KOKKOS_LAMBDA(std::int64_t s) {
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

/// Waits for `space`.
template <class Device>
SlicedPattern<Device> build_sliced_pattern(const SpaceOf<Device>& space, const Pattern& a,
                                           const Slicing<Device>& slicing, const Selection& selection,
                                           int operand_rows) {
  SliceDraft<Device> draft(a, slicing, selection, operand_rows);
  launch_on_lanes("KokkosSparse::sliced::measure[slices]", space, slicing.slices, draft.measure);
  place_slices(space, slicing, draft);
  launch_on_lanes("KokkosSparse::sliced::write[slices]", space, slicing.slices, draft.write());
  space.fence();
  return draft.pattern;
}

extern template SlicedPattern<DefaultDevice> build_sliced_pattern(const SpaceOf<DefaultDevice>&,
                                                                  const Pattern&,
                                                                  const Slicing<DefaultDevice>&,
                                                                  const Selection&, int);

}  // namespace ksparse::detail
