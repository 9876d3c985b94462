#include <ksparse/storage/slice_passes.hpp>

#include <algorithm>

#ifndef __CUDA_ARCH__
namespace ksparse::detail {
namespace {

/// The kept entries of one short row.
struct KeptRow {
  int count = 0;
  int offsets[longest_short_row + 1];  // from the row's position
  std::uint8_t places[longest_short_row + 1];

  template <class Column, class Select>
  void read(const Column* columns, int length, int position, Select select) {
    int kept = 0;
    for (int k = 0; k < length; ++k) {
      const int column = select(static_cast<int>(columns[k]));
      offsets[kept] = column - position;
      places[kept] = static_cast<std::uint8_t>(k);
      kept += column != Selection::dropped ? 1 : 0;
    }
    count = kept;
  }

  void read(const SelectedRows& source, int position) {
    const int row = source.row(position);
    const int length = source.a.length(row) > longest_short_row ? 0 : static_cast<int>(source.a.length(row));
    const auto select = [row, position, selection = source.selection](int given) {
      return selection.column(row, position, given);
    };
    source.a.columns.visit(
        [&](const auto* columns) { read(columns + source.a.begin(row), length, position, select); });
  }
};

/// The distinct offsets of a slice's entries, in the order met. It gives up past `limit` of them.
class StepSet {
 public:
  explicit StepSet(int limit) : limit_(limit), failed_(limit == 0) {}

  /// Calls visit(k, step) on each of the row's entries.
  template <class Visit>
  void add(int lane, const KeptRow& row, Visit visit) {
    if (failed_) return;
    if (row.count == count_ &&
        std::equal(offsets_, offsets_ + count_, row.offsets)) {  // as most rows of a grid do
      complete_lanes_ |= 1U << lane;
      for (int k = 0; k < row.count; ++k) visit(k, k);
      return;
    }
    for (int k = 0, at = 0; k < row.count; ++k, ++at) {
      if (at >= count_ || offsets_[at] != row.offsets[k]) {
        at = static_cast<int>(std::find(offsets_, offsets_ + count_, row.offsets[k]) - offsets_);
      }
      failed_ = at == limit_ || (at < count_ && (masks_[at] >> lane & 1U) != 0);  // too many, or a duplicate
      if (failed_) return;
      if (at == count_) {
        for (int step = 0; step < count_; ++step) masks_[step] |= complete_lanes_;
        complete_lanes_ = 0;
        offsets_[count_] = row.offsets[k];
        masks_[count_++] = 0;
      }
      masks_[at] |= 1U << lane;
      visit(k, at);
    }
  }

  int count() const { return failed_ ? 0 : count_; }
  Step operator[](int k) const { return {offsets_[k], masks_[k] | complete_lanes_}; }

 private:
  int offsets_[most_steps];
  std::uint32_t masks_[most_steps];
  std::uint32_t complete_lanes_ = 0;  // which have every step, and are not yet in the masks
  int limit_;
  bool failed_;
  int count_ = 0;
};

/// Rows in sweep order are far apart, which hardware prefetch does not follow.
void fetch_rows(const SelectedRows& source, Span span) {
  for (int lane = 0; lane < span.lanes && source.rows != nullptr; ++lane) {
    source.a.columns.visit([&](const auto* columns) {
      const int row = source.row(span.first + lane);
      __builtin_prefetch(columns + source.a.begin(row));
      __builtin_prefetch(columns + source.a.end(row));
    });
  }
}

}  // namespace

KOKKOS_FUNCTION Survey survey_slice(const SimdLanes&, const SelectedRows& source, Span span,
                                    int operand_rows) {
  fetch_rows(source, span);
  Survey found;
  int longest = 0;
  for (int lane = 0; lane < span.lanes; ++lane) {
    const std::int64_t length = source.a.length(source.row(span.first + lane));
    found.has_long_rows = found.has_long_rows || length > longest_short_row;
    if (length <= longest_short_row) longest = greater(longest, static_cast<int>(length));
  }
  StepSet steps(step_limit(span, longest));
  KeptRow row;
  for (int lane = 0; lane < span.lanes; ++lane) {
    const int position = span.first + lane;
    row.read(source, position);
    steps.add(lane, row, [](int, int) {});
    for (int k = 0; k < row.count; ++k) {
      found.lowest = lesser(found.lowest, position + row.offsets[k]);
      found.highest = greater(found.highest, position + row.offsets[k]);
    }
    found.width = greater(found.width, row.count);
    found.entries += row.count;
  }
  found.steps = steps.count();
  for (int k = 0; k < steps.count(); ++k) {
    if (!is_inside(span, steps[k].offset, operand_rows)) found.steps = 0;
  }
  return found;
}

KOKKOS_FUNCTION void write_slice(const SimdLanes&, const SelectedRows& source, const Slice& slice,
                                 Word* words, std::uint8_t* sources) {
  fetch_rows(source, {slice.first, slice.lanes});
  KeptRow row;
  if (slice.form == Form::shared) {
    std::fill_n(sources, slice.slots, no_source);
    StepSet steps(slice.width);
    for (int lane = 0; lane < slice.lanes; ++lane) {
      row.read(source, slice.first + lane);
      steps.add(lane, row, [&row, own = sources + lane](int k, std::ptrdiff_t step) {
        own[step * lane_count] = row.places[k];
      });
    }
    for (int k = 0; k < slice.width; ++k) reinterpret_cast<Step*>(words)[k] = steps[k];
    return;
  }
  const Slice own = slice;  // in registers, whatever the stores may alias
  auto* lengths = reinterpret_cast<std::uint8_t*>(words);
  std::fill_n(lengths, lane_count, 0);
  for (int lane = 0, slot = 0; lane < own.lanes; ++lane, slot += row.count) {
    row.read(source, own.first + lane);
    lengths[lane] = static_cast<std::uint8_t>(row.count);
    std::copy_n(row.places, row.count, sources + slot);
    for (int k = 0; k < row.count; ++k) write_column(own, words, slot + k, own.first + lane + row.offsets[k]);
  }
}

}  // namespace ksparse::detail
#endif
