#pragma once

// Builds a SlicedPattern: one pass chooses each slice's form and size, and a second writes its columns.

#include <ksparse/storage/selection.hpp>
#include <ksparse/storage/sliced_pattern.hpp>
#include <ksparse/support/tally.hpp>

namespace ksparse::detail {

inline constexpr int most_steps = 128;

/// The distinct offsets of a slice's entries, in the order met. It gives up past `limit` of them.
class StepSet {
 public:
  KOKKOS_FUNCTION explicit StepSet(int limit) : limit_(limit), failed_(limit == 0) {}

  /// The step of an entry. Rows mostly repeat each other, so the search starts after the last step found.
  KOKKOS_FORCEINLINE_FUNCTION int add(int lane, int offset) {
    int at = next_ < count_ ? next_ : 0;
    int tried = 0;
    for (; tried < count_ && steps_[at].offset != offset; ++tried) at = at + 1 < count_ ? at + 1 : 0;
    if (tried == count_) {
      failed_ = failed_ || count_ == limit_;
      if (failed_) return 0;
      at = count_++;
      steps_[at] = {offset, 0};
    }
    failed_ = failed_ || ((steps_[at].mask >> lane) & 1U) != 0;  // a duplicate entry
    steps_[at].mask |= 1U << lane;
    next_ = at + 1;
    return at;
  }

  KOKKOS_FUNCTION bool failed() const { return failed_; }
  KOKKOS_FUNCTION int count() const { return count_; }
  KOKKOS_FUNCTION const Step& operator[](int k) const { return steps_[k]; }

 private:
  Step steps_[most_steps];
  int limit_;
  bool failed_;
  int count_ = 0;
  int next_ = 0;
};

/// The cheapest form of a slice, with `slot` and `word` holding its sizes. Also gives its rows' lengths.
KOKKOS_INLINE_FUNCTION Slice measure_slice(const SelectedRows& source, Span span, int operand_rows,
                                           std::uint8_t* lengths, int& entries) {
  Slice slice{0, 0, span.first, 0, 0, static_cast<std::uint8_t>(span.lanes), 0, Form::shared, false};
  int longest = 0;
  for (int lane = 0; lane < span.lanes; ++lane) {
    const std::int64_t length = source.a.length(source.row(span.first + lane));
    slice.has_long_rows = slice.has_long_rows || length > longest_short_row;
    if (length <= longest_short_row) longest = greater(longest, static_cast<int>(length));
  }
  StepSet steps(span.lanes == lane_count ? lesser(most_steps, longest + 2) : 0);
  int lowest = operand_rows;
  int highest = 0;
  int width = 0;
  int total = 0;
  for (int lane = 0; lane < span.lanes; ++lane) {
    const int position = span.first + lane;
    const std::int64_t begin = source.a.begin(source.row(position));
    const std::int64_t end = source.a.end(source.row(position));
    int length = 0;
    source.each(position, begin, end - begin > longest_short_row ? begin : end, [&](int, int column) {
      ++length;
      lowest = lesser(lowest, column);
      highest = greater(highest, column);
      if (!steps.failed()) steps.add(lane, column - position);
    });
    lengths[lane] = static_cast<std::uint8_t>(length);
    width = greater(width, length);
    total += length;
  }
  entries = total;
  if (total == 0) return slice;

  // A CPU loads all 32 elements of x for a step before it masks them, so all must exist.
  bool shared = !steps.failed();
  for (int k = 0; shared && k < steps.count(); ++k) {
    const int column = span.first + steps[k].offset;
    shared = column >= 0 && column <= operand_rows - lane_count;
  }
  const bool narrow = highest - lowest <= 0xffff;
  constexpr int value_bytes = 8;
  if (shared && steps.count() * lane_count * value_bytes <= total * (value_bytes + (narrow ? 2 : 4))) {
    slice.width = static_cast<std::uint8_t>(steps.count());
    slice.slots = static_cast<std::uint16_t>(steps.count() * lane_count);
    slice.word = std::int64_t{2} * steps.count();
  } else {
    slice.form = narrow ? Form::narrow : Form::wide;
    slice.base = narrow ? lowest : 0;
    slice.width = static_cast<std::uint8_t>(width);
    slice.slots = static_cast<std::uint16_t>(total);
    slice.word = length_words + 2 * divide_up(total, narrow ? 4 : 2);
  }
  slice.slot = 4 * divide_up(slice.slots, 4);  // each slice starts on a 32-byte sector
  return slice;
}

KOKKOS_INLINE_FUNCTION void write_shared_slice(const SelectedRows& source, const Slice& slice,
                                               const std::uint8_t* lengths, Word* words,
                                               std::uint8_t* sources) {
  for (int slot = 0; slot < slice.slots; ++slot) sources[slot] = no_source;
  StepSet steps(slice.width);
  for (int lane = 0; lane < slice.lanes; ++lane) {
    if (lengths[lane] == 0) continue;
    const int position = slice.first + lane;
    const int row = source.row(position);
    source.each(position, source.a.begin(row), source.a.end(row), [&](int k, int column) {
      sources[steps.add(lane, column - position) * lane_count + lane] = static_cast<std::uint8_t>(k);
    });
  }
  for (int k = 0; k < slice.width; ++k) reinterpret_cast<Step*>(words)[k] = steps[k];
}

template <bool ByStep>
KOKKOS_INLINE_FUNCTION void write_listed_slice(const SelectedRows& source, const Slice& slice,
                                               const std::uint8_t* lengths, Word* words,
                                               std::uint8_t* sources) {
  for (int lane = 0; lane < lane_count; ++lane) {
    reinterpret_cast<std::uint8_t*>(words)[lane] = lane < slice.lanes ? lengths[lane] : 0;
  }
  std::uint16_t cursors[ByStep ? longest_short_row : 1] = {};  // the next slot of each step, or of the slice
  for (int k = 0, slot = 0; ByStep && k < slice.width; ++k) {
    cursors[k] = static_cast<std::uint16_t>(slot);
    for (int lane = 0; lane < slice.lanes; ++lane) slot += lengths[lane] > k ? 1 : 0;
  }
  for (int lane = 0; lane < slice.lanes; ++lane) {
    if (lengths[lane] == 0) continue;
    const int row = source.row(slice.first + lane);
    int step = 0;
    source.each(slice.first + lane, source.a.begin(row), source.a.end(row), [&](int k, int column) {
      const int slot = cursors[ByStep ? step++ : 0]++;
      sources[slot] = static_cast<std::uint8_t>(k);
      if (slice.form == Form::narrow) {
        reinterpret_cast<NarrowColumn*>(words + length_words)[slot] = column - slice.base;
      } else {
        words[length_words + slot] = column;
      }
    });
  }
}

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

/// `operand_rows` is the length of the vectors that the storage will multiply.
template <class Device>
SlicedPattern<Device> build_sliced_pattern(const SpaceOf<Device>& space, const Pattern& a,
                                           const Slicing<Device>& slicing, const Selection& selection,
                                           int operand_rows) {
  using Sizes = Array<std::int64_t, Device>;
  const SelectedRows source{a, selection, data_or_null(slicing.rows)};
  const int* row_order = data_or_null(slicing.row_order);
  const auto spans = slicing.spans;
  const auto slices = uninitialised<Array<Slice, Device>>("KokkosSparse::sliced::slices", slicing.slices);
  const auto lengths =
      uninitialised<Array<std::uint8_t, Device>>("KokkosSparse::sliced::lengths", slicing.positions);
  const auto slot_starts = uninitialised<Sizes>("KokkosSparse::sliced::sizes", slicing.slices + 1);
  const auto word_starts = uninitialised<Sizes>("KokkosSparse::sliced::sizes", slicing.slices + 1);
  const auto by_form = make_tally<Device>(space, {0, 0, 0});
  const Share<Device> share(slicing.slices, 64);
  Kokkos::parallel_for(
      "KokkosSparse::sliced::measure[slices]", range(space, share.workers()),
      KOKKOS_LAMBDA(std::int64_t worker) {
        Count totals[3] = {};
        share.each(worker, [&](std::int64_t k) {
          const int s = mapped(row_order, k);
          int entries = 0;
          slices(s) = measure_slice(source, spans(s), operand_rows, &lengths(spans(s).first), entries);
          slot_starts(s) = slices(s).slot;
          word_starts(s) = slices(s).word;
          totals[static_cast<int>(slices(s).form)] += entries;
        });
        for (int form = 0; form < 3; ++form) {
          if (totals[form] != 0) Kokkos::atomic_add(&by_form(form), totals[form]);
        }
      });
  const std::int64_t slots = counts_to_starts(space, slot_starts);
  const std::int64_t word_count = counts_to_starts(space, word_starts);
  const auto segments =
      uninitialised<Array<Segment, Device>>("KokkosSparse::sliced::segments", slicing.whole.segments);
  const std::int64_t segment_slots = measure_segments(space, source, slicing, segments);

  const auto words =
      uninitialised<Array<Word, Device>>("KokkosSparse::sliced::words", word_count + segment_slots);
  const auto sources = uninitialised<Array<std::uint8_t, Device>>("KokkosSparse::sliced::sources", slots);
  const auto segment_sources =
      uninitialised<Array<std::uint16_t, Device>>("KokkosSparse::sliced::sources", segment_slots);
  Kokkos::parallel_for(
      "KokkosSparse::sliced::write[slices]", range(space, slicing.slices), KOKKOS_LAMBDA(std::int64_t k) {
        const int s = mapped(row_order, k);
        Slice slice = slices(s);
        slice.slot = slot_starts(s);
        slice.word = word_starts(s);
        slices(s) = slice;
        Word* own_words = words.data() + slice.word;
        std::uint8_t* own_sources = sources.data() + slice.slot;
        if (slice.form == Form::shared) {
          write_shared_slice(source, slice, &lengths(slice.first), own_words, own_sources);
        } else {
          write_listed_slice<is_gpu<Device>>(source, slice, &lengths(slice.first), own_words, own_sources);
        }
      });
  Kokkos::parallel_for(
      "KokkosSparse::sliced::write[segments]", range(space, segments.size()), KOKKOS_LAMBDA(std::int64_t s) {
        Segment& segment = segments(s);
        std::int64_t at = segment.slot;
        segment.slot = slots + at;
        segment.word = word_count + at;
        const std::int64_t end = lesser(segment.source + segment_length, a.end(source.row(segment.position)));
        source.each(segment.position, segment.source, end, [&](int k, int column) {
          segment_sources(at) = static_cast<std::uint16_t>(k);
          words(word_count + at++) = column;
        });
      });

  const auto found = to_host(space, by_form);
  const auto kept = [&](Form form) { return static_cast<std::int64_t>(found[static_cast<int>(form)]); };
  StorageSummary summary{kept(Form::shared), kept(Form::narrow), kept(Form::wide), segment_slots, 0};
  summary.padding = slots + segment_slots - summary.entries();
  return {slices, words, segments, slicing.segment_starts, sources, segment_sources, summary};
}

extern template SlicedPattern<DefaultDevice> build_sliced_pattern(const SpaceOf<DefaultDevice>&,
                                                                  const Pattern&,
                                                                  const Slicing<DefaultDevice>&,
                                                                  const Selection&, int);

}  // namespace ksparse::detail
