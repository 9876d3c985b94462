#pragma once

// Plain CSR of the entries that a Selection keeps, by position. It runs on every back end.
//
// Two triangles are kept as one matrix of twice the rows: the lower triangle, and then the upper one from its
// last row to its first. So both sweeps read upwards in memory.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/formats/inspect.hpp>
#include <ksparse/formats/selection.hpp>
#include <ksparse/formats/summary.hpp>

namespace ksparse::detail {

template <class Stored>
struct CsrView {
  Indices offsets;
  const int* columns;
  const Stored* values;
  int size;  // positions

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of(std::int64_t position, Part part) const {
    return part == Part::upper ? 2 * std::int64_t{size} - 1 - position : position;
  }
};

/// Sorts a row's entries into one part, or into the two triangles.
struct RowSplit {
  Pattern a;
  Selection selection;       // of Part::lower, for both triangles
  const int* row_positions;  // null if the rows stay in place
  const int* block_colours;  // null unless blocks of 2^block_bits rows stay in place
  int block_bits;

  struct Target {
    int column;
    bool is_first;  // in the one part, or in the lower triangle
    bool is_upper;
  };

  KOKKOS_FORCEINLINE_FUNCTION Target target(int row, int position, int given) const {
    if (block_colours != nullptr) {
      const int own = given < a.rows ? given : row;
      const int later = block_colours[own >> block_bits] - block_colours[row >> block_bits];
      const std::int64_t side = later * (std::int64_t{1} << 32) + (own - row);
      return {own, side < 0, side > 0};
    }
    if (selection.part != Part::lower) {
      const int own = selection.column(row, position, given);
      return {own, own != Selection::dropped, false};
    }
    const int own = selection.position_of(given);
    const int side = own == Selection::dropped ? 0 : selection.side(row, position, given, own);
    return {own, side < 0, side > 0};
  }
};

template <class Offset, class Device>
struct CountEntries {
  RowSplit split;
  Share<Device> rows;
  Offset* counts;
  std::int64_t last;  // row of the result

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    const RowSplit own = split;  // a local copy, which the stores cannot alias
    own.a.columns.visit([&](const auto* columns) {
      rows.each(worker, [&](std::int64_t row) {
        const int position = mapped(own.row_positions, row);
        if (position < 0) return;
        int first = 0;
        int upper = 0;
        for (std::int64_t k = own.a.begin(row), end = own.a.end(row); k < end; ++k) {
          const RowSplit::Target target =
              own.target(static_cast<int>(row), position, static_cast<int>(columns[k]));
          first += target.is_first ? 1 : 0;
          upper += target.is_upper ? 1 : 0;
        }
        counts[position] = first;
        if (own.selection.part == Part::lower) counts[last - position] = upper;
      });
    });
  }
};

/// Writes the values, and the columns too unless those are null. It takes the values' fingerprint on the way.
template <class Stored, class Value, class Device>
struct CopyEntries {
  RowSplit split;
  Share<Device> rows;
  Indices offsets;
  std::int64_t last;  // row of the result
  const Value* given;
  const std::int64_t* order;  // the value of entry k is given[order[k]]; null for k itself
  int* columns;
  Stored* values;
  Count* hash;

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    const CopyEntries own = *this;  // a local copy, which the stores cannot alias
    Count sum = 0;
    own.split.a.columns.visit([&](const auto* given_columns) {
      rows.each(worker, [&](std::int64_t row) {
        const int position = mapped(own.split.row_positions, row);
        std::int64_t first = position < 0 ? 0 : own.offsets[position];
        std::int64_t upper = position < 0 ? 0 : own.offsets[own.last - position];
        for (std::int64_t k = own.split.a.begin(row), end = own.split.a.end(row); k < end; ++k) {
          const Value value = own.given[own.order != nullptr ? own.order[k] : k];
          sum += hash_of(value, k);
          if (position < 0) continue;
          const auto target =
              own.split.target(static_cast<int>(row), position, static_cast<int>(given_columns[k]));
          if (target.is_first == target.is_upper) continue;
          const std::int64_t slot = target.is_first ? first : upper;
          own.values[slot] = convert<Stored>(value);
          if (own.columns != nullptr) own.columns[slot] = target.column;
          first += target.is_first ? 1 : 0;
          upper += target.is_upper ? 1 : 0;
        }
      });
    });
    if (hash != nullptr) add_to(*hash, sum);
  }
};

template <class Stored, class Device>
class CsrMatrix {
  using Space = SpaceOf<Device>;

 public:
  CsrMatrix() = default;

  /// A selection of Part::lower keeps both triangles. The first copy_values writes the columns.
  CsrMatrix(const Space& space, const Pattern& a, const Schedule<Device>& schedule,
            const Selection& selection)
      : split_{{}, selection, data_or_null(schedule.positions), nullptr, 0},
        size_(schedule.size),
        rows_(std::int64_t{schedule.size} * (selection.part == Part::lower ? 2 : 1)) {
    if (selection.part == Part::lower && schedule.keeps_rows()) {
      split_.block_colours = schedule.block_colours.data();
      split_.block_bits = lowest_clear_bit(~Count(schedule.block_slices * lane_count));
    }
    split_.a = a;
    const std::int64_t entries =
        a.entries > std::numeric_limits<int>::max() ? count<std::int64_t>(space) : count<int>(space);
    columns_ = uninitialised<decltype(columns_)>("KokkosSparse::csr::columns", space, entries);
    values_ = uninitialised<decltype(values_)>("KokkosSparse::csr::values", space, entries);
  }

  /// Adds the fingerprint of the values to `hash`, unless that is null.
  template <class Value>
  void copy_values(const Space& space, const Pattern& a, const Value* given, const std::int64_t* order,
                   Count* hash) {
    split_.a = a;
    const CopyEntries<Stored, Value, Device> copy{
        split_,         share(), offsets_, rows_ - 1, given, order, has_columns_ ? nullptr : columns_.data(),
        values_.data(), hash};
    const Work work{static_cast<double>(a.entries * (sizeof(Value) + sizeof(int)) + bytes_of(values_)), 0};
    Sequence<Space>::run("KokkosSparse::csr::copy_values", space, work,
                         [&](auto& sequence) { sequence.launch_threads(copy.rows.workers(), copy); });
    has_columns_ = true;
  }

  CsrView<Stored> view() const { return {offsets_, columns_.data(), values_.data(), size_}; }
  const Array<Stored, Device>& values() const { return values_; }
  bool empty() const { return values_.size() == 0; }
  Work work(std::int64_t vectors) const { return matrix_work<Stored>(bytes(), values_.size(), vectors); }
  StorageSummary summary() const { return {0, 0, static_cast<std::int64_t>(values_.size())}; }
  std::size_t bytes() const { return bytes_of(offset_bytes_, columns_, values_); }

 private:
  Share<Device> share() const { return Share<Device>(split_.a.rows, 1024); }

  /// Makes the offsets, and returns the number of entries.
  template <class Offset>
  std::int64_t count(const Space& space) {
    offset_bytes_ = uninitialised<decltype(offset_bytes_)>("KokkosSparse::csr::offsets", space,
                                                           (rows_ + 1) * sizeof(Offset));
    const Array<Offset, Device> counts(reinterpret_cast<Offset*>(offset_bytes_.data()), rows_ + 1);
    offsets_ = Indices(counts.data());
    Sequence<Space>::run("KokkosSparse::csr::count", space, {}, [&](auto& sequence) {
      sequence.launch_threads(share().workers(),
                              CountEntries<Offset, Device>{split_, share(), counts.data(), rows_ - 1});
    });
    return counts_to_starts(space, counts);
  }

  RowSplit split_{};
  int size_ = 0;
  std::int64_t rows_ = 0;
  Array<char, Device> offset_bytes_;
  Indices offsets_;  // of 32 bits, if that is enough
  Array<int, Device> columns_;
  Array<Stored, Device> values_;
  bool has_columns_ = false;
};

}  // namespace ksparse::detail
