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
  StepSet steps(step_limit(span, rows.longest));
  for (int lane = 0; lane < span.count; ++lane) {
    steps.add(rows, lane, span.first + lane, [](int, int) {});
    found.width = greater(found.width, rows.length(lane));
  }
  found.entries = rows.starts[span.count];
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

void write(const KeptRows& rows, const Slice& slice, Word* words, std::uint8_t* sources) {
  if (slice.form == Form::shared) {
    std::fill_n(sources, slice.slots, no_source);
    StepSet steps(slice.width);
    for (int lane = 0; lane < slice.lanes; ++lane) {
      steps.add(rows, lane, slice.first + lane,
                [places = rows.places + rows.starts[lane], own = sources + lane](int k, std::ptrdiff_t step) {
                  own[step * lane_count] = places[k];
                });
    }
    for (int k = 0; k < slice.width; ++k) reinterpret_cast<SharedOffset*>(words)[k] = steps[k];
    return;
  }
  const Slice own = slice;  // in registers, whatever the stores may alias
  auto* header = reinterpret_cast<std::uint8_t*>(words);
  // A counting sort: longer[k] rows have more than k entries.
  int longer[longest_short_row + 1];
  int starts[longest_short_row + 1];
  std::fill_n(longer, own.width + 1, 0);
  for (int lane = 0; lane < lane_count; ++lane) ++longer[lane < own.lanes ? rows.length(lane) : 0];
  for (int k = own.width, total = 0; k >= 0; --k) total += std::exchange(longer[k], total);
  for (int k = 0, total = 0; k <= own.width; ++k) {
    header[lane_count + k] = static_cast<std::uint8_t>(longer[k]);
    starts[k] = std::exchange(total, total + longer[k]);
  }
  for (int lane = 0; lane < lane_count; ++lane) {
    const int length = lane < own.lanes ? rows.length(lane) : 0;
    const int rank = longer[length]++;
    header[rank] = static_cast<std::uint8_t>(lane);
    for (int k = 0; k < length; ++k) {
      sources[starts[k] + rank] = rows.places[rows.starts[lane] + k];
      write_column(own, words, starts[k] + rank, rows.columns[rows.starts[lane] + k]);
    }
  }
  for (int k = 0; k < listed_step; ++k) write_column(own, words, own.slots + k, own.base);
}

}  // namespace

template <int Parts>
void measure_slice(const SelectedRows& source, int slice, Span span, int operand_rows,
                   const DraftView* drafts) {
  KeptRows rows[Parts];
  read_kept_rows(source, span, rows);
  for (int part = 0; part < Parts; ++part)
    drafts[part].record(slice, span, survey(rows[part], span, operand_rows));
}

template <int Parts>
void write_slice(const SelectedRows& source, int slice, const DraftView* drafts) {
  KeptRows rows[Parts];
  read_kept_rows(source, {drafts[0].slices[slice].first, drafts[0].slices[slice].lanes}, rows);
  for (int part = 0; part < Parts; ++part) {
    const DraftView& draft = drafts[part];
    const Slice own = draft.slices[slice] = draft.placed(slice);
    if (own.slots > 0) write(rows[part], own, draft.words + own.word, draft.sources + own.slot);
  }
}

template void measure_slice<1>(const SelectedRows&, int, Span, int, const DraftView*);
template void measure_slice<2>(const SelectedRows&, int, Span, int, const DraftView*);
template void write_slice<1>(const SelectedRows&, int, const DraftView*);
template void write_slice<2>(const SelectedRows&, int, const DraftView*);

}  // namespace ksparse::detail
#endif
