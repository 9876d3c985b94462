#include <ksparse/backend/host/simd.hpp>
#include <ksparse/formats/sell/kept_rows.hpp>
#include <ksparse/formats/sell/setup_host.hpp>

#include <algorithm>

#ifdef KSPARSE_HOST_PASS
namespace ksparse::detail {
namespace {

/// The distinct offsets of a slice's entries, in the order met. It gives up past `limit` of them.
class StepSet {
 public:
  explicit StepSet(int limit) : limit_(limit), failed_(limit == 0) {}

  /// Calls visit(k, step) on each of the row's entries.
  template <class Visit>
  void add(const KeptRows& rows, int lane, int position, Visit visit) {
    if (failed_) return;
    const int* columns = rows.columns + rows.starts[lane];
    const int length = rows.length(lane);
    int differs = length != count_ ? 1 : 0;
    for (int k = 0, end = length == count_ ? length : 0; k < end; ++k)
      differs |= offsets_[k] ^ (columns[k] - position);
    if (differs == 0) {  // as for most rows of a grid
      complete_lanes_ |= 1U << lane;
      for (int k = 0; k < length; ++k) visit(k, k);
      return;
    }
    for (int k = 0, at = 0; k < length; ++k, ++at) {
      const int offset = columns[k] - position;
      if (at >= count_ || offsets_[at] != offset) at = find(offset);
      failed_ = at == limit_ || (at < count_ && (masks_[at] >> lane & 1U) != 0);  // too many, or a duplicate
      if (failed_) return;
      if (at == count_) {
        for (int step = 0; complete_lanes_ != 0 && step < count_; ++step) masks_[step] |= complete_lanes_;
        complete_lanes_ = 0;
        offsets_[count_] = offset;
        masks_[count_++] = 0;
      }
      masks_[at] |= 1U << lane;
      visit(k, at);
    }
  }

  int count() const { return failed_ ? 0 : count_; }
  SharedOffset operator[](int k) const { return {offsets_[k], masks_[k] | complete_lanes_}; }

 private:
  /// The offset's step, or the count. Without an early exit, the loop is vectorised.
  int find(int offset) const {
    int from_end = 0;
    for (int k = 0; k < count_; ++k) from_end |= offsets_[k] == offset ? count_ - k : 0;
    return count_ - from_end;
  }

  int offsets_[most_steps];
  std::uint32_t masks_[most_steps];
  std::uint32_t complete_lanes_ = 0;  // which have every step, and are not yet in the masks
  int limit_;
  bool failed_;
  int count_ = 0;
};

Survey survey(const KeptRows& rows, Span span, int operand_rows) {
  Survey found;
  found.has_long_rows = rows.has_long_rows;
  found.entries = rows.starts[span.count];
  // choose_form shares offsets only if that adds at most half to the slots.
  StepSet steps(lesser(step_limit(span, rows.longest), 3 * found.entries / (2 * lane_count)));
  for (int lane = 0; lane < span.count; ++lane) {
    steps.add(rows, lane, span.first + lane, [](int, int) {});
    found.width = greater(found.width, rows.length(lane));
  }
  for (int k = 0; k < found.entries; ++k) {
    found.lowest = lesser(found.lowest, rows.columns[k]);
    found.highest = greater(found.highest, rows.columns[k]);
  }
  found.steps = steps.count();
  for (int k = 0; k < steps.count(); ++k) {
    if (!is_inside(span, steps[k].offset, operand_rows)) found.steps = 0;
  }
  return found;
}

void write_shared(const KeptRows& rows, const Slice slice, Word* words, std::uint8_t* sources) {
  std::fill_n(sources, slice.slots, no_source);
  StepSet steps(slice.width);
  for (int lane = 0; lane < slice.lanes; ++lane) {
    steps.add(rows, lane, slice.first + lane,
              [places = rows.places + rows.starts[lane], own = sources + lane](int k, std::ptrdiff_t step) {
                own[step * lane_count] = places[k];
              });
  }
  for (int k = 0; k < slice.width; ++k) reinterpret_cast<SharedOffset*>(words)[k] = steps[k];
}

/// It gathers each step's entries a few at a time, and so may write past the sources' end.
template <class Column>
void write_jagged(const KeptRows& rows, const Slice slice, Word* words, std::uint8_t* sources) {
  // A row's rank is the number of greater keys.
  std::int16_t keys[lane_count];
  std::int16_t ranks[lane_count] = {};
  for (int lane = 0; lane < lane_count; ++lane)
    keys[lane] = static_cast<std::int16_t>((rows.length(lane) + 1) * lane_count - 1 - lane);
  for (const std::int16_t other : keys) {
    for (int lane = 0; lane < lane_count; ++lane) ranks[lane] += other > keys[lane] ? 1 : 0;
  }
  auto* header = reinterpret_cast<std::uint8_t*>(words);
  int starts[lane_count];  // by rank
  for (int lane = 0; lane < lane_count; ++lane) {
    header[ranks[lane]] = static_cast<std::uint8_t>(lane);
    starts[ranks[lane]] = rows.starts[lane];
  }
  std::fill(header + lane_count, header + header_words(slice) * sizeof(Word), 0);

  constexpr int group = 4;
  using Written [[gnu::may_alias]] = Column;
  auto* columns = reinterpret_cast<Written*>(words + header_words(slice));
  for (int k = 0; k < slice.width; ++k) {
    std::int16_t longer = 0;
    for (const std::int16_t key : keys)
      longer += key >= static_cast<std::int16_t>((k + 1) * lane_count) ? 1 : 0;
    header[lane_count + k] = static_cast<std::uint8_t>(longer);
    for (int rank = 0; rank < longer; rank += group) {
      Column own_columns[group];
      std::uint8_t places[group];
      unrolled<group>([&](auto j) {
        const int from = starts[rank + j] + k;
        own_columns[j] = static_cast<Column>(static_cast<unsigned>(rows.columns[from]) - slice.base);
        places[j] = rows.places[from];
      });
      unrolled<group>([&](auto j) { columns[rank + j] = own_columns[j]; });
      unrolled<group>([&](auto j) { sources[rank + j] = places[j]; });
    }
    columns += longer;
    sources += longer;
  }
  std::fill_n(columns, listed_step, 0);
}

/// For a slice whose `slot` and `word` hold its sizes.
std::int64_t staged_bytes(const Slice& slice) {
  return 8 * divide_up(slice.word * std::int64_t{sizeof(Word)} + slice.slot, 8);
}

}  // namespace

template <int Parts>
void stage_slices(const SelectedRows& source, const Span* spans, const int* order, int first, int last,
                  int operand_rows, const DraftView* drafts, const StagingArea& area) {
  // Slices collect in a buffer, so that threads seldom ask for room.
  constexpr std::int64_t enough = 1 << 14;
  alignas(64) char buffer[enough + StagingArea::room(KeptRows::room, Parts)];
  std::int64_t filled = 0;
  for (int item = first; item < last; ++item) {
    const int s = mapped(order, item);
    KeptRows rows[Parts];
    read_kept_rows(source, spans[s], rows);
    area.starts[s] = filled;
    for (int part = 0; part < Parts; ++part) {
      const Survey found = survey(rows[part], spans[s], operand_rows);
      drafts[part].record(s, spans[s], found);
      const Slice slice = choose_form(spans[s], found);  // to read it back would wait for the stores
      if (slice.slots == 0) continue;
      const auto write = slice.form == Form::shared   ? write_shared
                         : slice.form == Form::narrow ? write_jagged<std::uint16_t>
                                                      : write_jagged<Word>;
      auto* words = reinterpret_cast<Word*>(buffer + filled);
      write(rows[part], slice, words, reinterpret_cast<std::uint8_t*>(words + slice.word));
      filled += staged_bytes(slice);
    }
    if (filled < enough && item + 1 < last) continue;
    const std::int64_t start = area.used->fetch_add(filled, std::memory_order_relaxed);
    std::memcpy(area.bytes + start, buffer, std::exchange(filled, 0));
    for (; first <= item; ++first) area.starts[mapped(order, first)] += start;
  }
}

template void stage_slices<1>(const SelectedRows&, const Span*, const int*, int, int, int, const DraftView*,
                              const StagingArea&);
template void stage_slices<2>(const SelectedRows&, const Span*, const int*, int, int, int, const DraftView*,
                              const StagingArea&);

void move_staged_slice(const StagingArea& area, int slice, const DraftView* drafts, int parts) {
  const char* staged = area.bytes + area.starts[slice];
  for (const DraftView* draft = drafts; draft < drafts + parts; ++draft) {
    const Slice sizes = std::exchange(draft->slices[slice], draft->placed(slice));
    if (sizes.slots == 0) continue;
    std::memcpy(draft->words + draft->word_starts[slice], staged, sizes.word * sizeof(Word));
    std::memcpy(draft->sources + draft->slot_starts[slice], staged + sizes.word * sizeof(Word), sizes.slots);
    staged += staged_bytes(sizes);
  }
}

}  // namespace ksparse::detail
#endif
