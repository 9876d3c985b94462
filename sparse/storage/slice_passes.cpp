#include <ksparse/storage/slice_passes.hpp>

#include <algorithm>

#ifndef __CUDA_ARCH__
namespace ksparse::detail {
namespace {

/// The kept entries of one short row.
struct KeptRow {
  int count;
  const int* offsets;  // from the row's position
  const std::uint8_t* places;
};

/// The kept entries of a slice's short rows. All are read first, so that many loads are in flight.
class KeptRows {
 public:
  int longest = 0;  // of the short rows, kept or not
  bool has_long_rows = false;

  KeptRows(const SelectedRows& source, Span span) {
    source.a.columns.visit([&](const auto* columns) { read(source, span, columns); });
  }

  KeptRow operator[](int lane) const {
    return {starts_[lane + 1] - starts_[lane], offsets_ + starts_[lane], places_ + starts_[lane]};
  }

 private:
  template <class Column>
  void read(const SelectedRows source, Span span, const Column* all_columns) {
    const Column* columns[lane_count];
    int lengths[lane_count];
    for (int lane = 0; lane < span.lanes; ++lane) {
      const int row = source.row(span.first + lane);
      const std::int64_t length = source.a.length(row);
      has_long_rows = has_long_rows || length > longest_short_row;
      lengths[lane] = length > longest_short_row ? 0 : static_cast<int>(length);
      longest = greater(longest, lengths[lane]);
      columns[lane] = all_columns + source.a.begin(row);
      // Rows in sweep order are far apart, which hardware prefetch does not follow.
      for (const int k : {0, lengths[lane] / 2, lengths[lane]}) __builtin_prefetch(columns[lane] + k);
    }
    // `select(position, given)` gives an entry's column, and whether it is kept.
    const auto read_with = [&](auto select) {
      std::size_t kept = 0;
      for (int lane = 0, position = span.first; lane < span.lanes; ++lane, ++position) {
        const Column* own = columns[lane];
        for (int k = 0, length = lengths[lane]; k < length; ++k) {
          const auto [column, is_kept] = select(position, static_cast<int>(own[k]));
          offsets_[kept] = column - position;
          places_[kept] = static_cast<std::uint8_t>(k);
          kept += is_kept;
        }
        starts_[lane + 1] = static_cast<int>(kept);
      }
    };
    const Selection selection = source.selection;
    const int* positions = selection.positions;
    const bool plain = positions != nullptr && selection.placed == source.a.cols &&
                       selection.block_size == 1 && !selection.by_row_order;
    if (plain && selection.part == Part::lower) {
      read_with([positions](unsigned position, int given) {
        return std::pair(positions[given], static_cast<unsigned>(positions[given]) < position);
      });
    } else if (plain && selection.part == Part::upper) {
      read_with([positions](int position, int given) {
        return std::pair(positions[given], positions[given] > position);
      });
    } else {
      read_with([&](int position, int given) {
        const int column = selection.column(source.row(position), position, given);
        return std::pair(column, column != Selection::dropped);
      });
    }
  }

  int starts_[lane_count + 1] = {};
  int offsets_[lane_count * longest_short_row + 1];
  std::uint8_t places_[lane_count * longest_short_row + 1];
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

}  // namespace

KOKKOS_FUNCTION Survey survey_slice(const SimdLanes&, const SelectedRows& source, Span span,
                                    int operand_rows) {
  const KeptRows rows(source, span);
  Survey found;
  found.has_long_rows = rows.has_long_rows;
  StepSet steps(step_limit(span, rows.longest));
  for (int lane = 0; lane < span.lanes; ++lane) {
    const int position = span.first + lane;
    const KeptRow row = rows[lane];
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
  const KeptRows rows(source, {slice.first, slice.lanes});
  if (slice.form == Form::shared) {
    std::fill_n(sources, slice.slots, no_source);
    StepSet steps(slice.width);
    for (int lane = 0; lane < slice.lanes; ++lane) {
      const KeptRow row = rows[lane];
      steps.add(lane, row, [row, own = sources + lane](int k, std::ptrdiff_t step) {
        own[step * lane_count] = row.places[k];
      });
    }
    for (int k = 0; k < slice.width; ++k) reinterpret_cast<Step*>(words)[k] = steps[k];
    return;
  }
  const Slice own = slice;  // in registers, whatever the stores may alias
  auto* lengths = reinterpret_cast<std::uint8_t*>(words);
  std::fill_n(lengths, lane_count, 0);
  for (int lane = 0, slot = 0; lane < own.lanes; ++lane) {
    const KeptRow row = rows[lane];
    lengths[lane] = static_cast<std::uint8_t>(row.count);
    std::copy_n(row.places, row.count, sources + slot);
    for (int k = 0; k < row.count; ++k) write_column(own, words, slot + k, own.first + lane + row.offsets[k]);
    slot += row.count;
  }
}

}  // namespace ksparse::detail
#endif
