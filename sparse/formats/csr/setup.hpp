#pragma once

// The two passes that build CSR: one counts each row's entries, and one copies them.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/formats/inspect.hpp>
#include <ksparse/formats/selection.hpp>

namespace ksparse::detail {

/// Sorts a row's entries into one part, or into the two triangles.
struct RowSplit {
  Pattern a;
  Selection selection;       // of Part::lower, for both triangles
  const int* row_positions;  // null if the rows stay in place
  const int* rows;           // of the positions; likewise
  int size;                  // the positions
  std::int64_t last;         // row of the result

  struct Target {
    int column;
    bool is_first;  // in the one part, or in the lower triangle
    bool is_upper;
  };

  KOKKOS_FORCEINLINE_FUNCTION Target target(int row, int position, int given) const {
    if (selection.part != Part::lower) {
      const int own = selection.column(row, position, given);
      return {own, own != Selection::dropped, false};
    }
    const int own = selection.position_of(given);
    const int side = own == Selection::dropped ? 0 : selection.side(row, position, given, own);
    return {own, side < 0, side > 0};
  }
};

template <class Offset>
struct CountEntries {
  using Loaded = int;

  RowSplit split;
  Offset* counts;

  KOKKOS_FORCEINLINE_FUNCTION void record(int position, int first, int upper) const {
    counts[position] = first;
    if (split.selection.part == Part::lower) counts[split.last - position] = upper;
  }

  template <class Column>
  KOKKOS_FORCEINLINE_FUNCTION Count take_row(const Column* columns, int row) const {
    const int position = mapped(split.row_positions, row);
    if (position < 0) return 0;
    int first = 0;
    int upper = 0;
    for (std::int64_t k = split.a.begin(row), end = split.a.end(row); k < end; ++k) {
      const RowSplit::Target target = split.target(row, position, static_cast<int>(columns[k]));
      first += target.is_first ? 1 : 0;
      upper += target.is_upper ? 1 : 0;
    }
    record(position, first, upper);
    return 0;
  }
};

/// Writes the values, and the columns too unless those are null. On the way it takes the fingerprint of the
/// rows that have a position.
template <class Stored, class Value>
struct CopyEntries {
  using Loaded = Value;

  RowSplit split;
  Indices offsets;
  const Value* given;
  const std::int64_t* order;  // the value of entry k is given[order[k]]; null for k itself
  int* columns;
  Stored* values;

  KOKKOS_FORCEINLINE_FUNCTION Value value(std::int64_t k) const {
    return given[order != nullptr ? order[k] : k];
  }
  KOKKOS_FORCEINLINE_FUNCTION void store(std::int64_t slot, int column, const Value& own) const {
    values[slot] = convert<Stored>(own);
    if (columns != nullptr) columns[slot] = column;
  }

  template <class Column>
  KOKKOS_FORCEINLINE_FUNCTION Count take_row(const Column* given_columns, int row) const {
    const int position = mapped(split.row_positions, row);
    if (position < 0) return 0;
    std::int64_t first = offsets[position];
    std::int64_t upper = offsets[split.last - position];
    Count hash = 0;
    for (std::int64_t k = split.a.begin(row), end = split.a.end(row); k < end; ++k) {
      const Value own = value(k);
      hash += hash_of(own, k);
      const RowSplit::Target target = split.target(row, position, static_cast<int>(given_columns[k]));
      if (target.is_first == target.is_upper) continue;
      store(target.is_first ? first : upper, target.column, own);
      first += target.is_first ? 1 : 0;
      upper += target.is_upper ? 1 : 0;
    }
    return hash;
  }
};

template <class Device, class Step>
struct TakeRows {
  Step step;
  Share<Device> rows;
  Count* hash;

  KOKKOS_FUNCTION void operator()(std::int64_t worker) const {
    const Step own = step;  // a local copy, which the stores cannot alias
    Count sum = 0;
    own.split.a.columns.visit([&](const auto* columns) {
      rows.each(worker, [&](std::int64_t row) { sum += own.take_row(columns, static_cast<int>(row)); });
    });
    if (hash != nullptr) add_to(*hash, sum);
  }
};

/// Runs either pass, and adds the fingerprint to `hash` unless that is null.
template <class Space, template <class> class Sequence, class Step>
void launch_csr_setup(Sequence<Space>& sequence, const Step& step, Count* hash) {
  const Share<Space> rows(step.split.a.rows, 1024);
  sequence.launch_threads(rows.workers(), TakeRows<Space, Step>{step, rows, hash});
}

}  // namespace ksparse::detail
