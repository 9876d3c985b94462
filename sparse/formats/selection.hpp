#pragma once

// Which entries of a matrix a format keeps, and under which columns.

#include <ksparse/formats/nodes.hpp>
#include <ksparse/formats/schedule.hpp>

namespace ksparse::detail {

enum class Part {
  whole,
  lower,  // columns that a forward sweep reaches before the row
  upper,  // those that it reaches after the row
  fixed   // those that it never reaches: ghosts, and rows outside the row set
};

struct Selection {
  static constexpr int dropped = -1;

  Part part = Part::whole;
  const int* positions = nullptr;  // of the columns below `placed`, or -1; null if they keep their numbers
  int placed = 0;
  int block_size = 1;         // the triangles leave out the diagonal blocks
  bool by_row_order = false;  // the triangles are those of the given order, not of the positions

  Selection with(Part other) const { return {other, positions, placed, block_size, by_row_order}; }

  /// Negative if a forward sweep reaches the column before the row, and 0 within the diagonal block.
  KOKKOS_FORCEINLINE_FUNCTION int side(int row, int position, int given, int own) const {
    if (block_size > 1 && given / block_size == row / block_size) return 0;
    return by_row_order ? given - row : own - position;
  }

  KOKKOS_FORCEINLINE_FUNCTION int position_of(int given) const {
    return given < placed ? mapped(positions, given) : dropped;
  }

  /// A fixed entry keeps the caller's column; any other takes the column's position.
  KOKKOS_FORCEINLINE_FUNCTION int column(int row, int position, int given) const {
    const int own = position_of(given);
    if (part == Part::whole) return own;
    if (part == Part::fixed) return own == dropped ? given : dropped;
    const int found = side(row, position, given, own);
    return (part == Part::lower ? found < 0 : found > 0) ? own : dropped;
  }
};

/// A pass over one triangle. In order, it is a triangular solve: forward for the lower one, and backward for
/// the upper. Otherwise it is a product, whose rows may go at once.
struct Pass {
  Part part;
  bool in_order;

  bool is_backward() const { return in_order && part == Part::upper; }

  template <class Device>
  int stages(const Schedule<Device>& schedule) const {
    return in_order ? static_cast<int>(schedule.stages.size()) : 1;
  }
  template <class Device>
  const Stage& stage(const Schedule<Device>& schedule, int step) const {
    return in_order ? schedule.stages[is_backward() ? stages(schedule) - 1 - step : step] : schedule.whole;
  }
  template <class Device, class Visit>
  void each_stage(const Schedule<Device>& schedule, Visit visit) const {
    for (int step = 0; step < stages(schedule); ++step) visit(stage(schedule, step));
  }
};

/// What a smoother's format is built from.
template <class Device>
struct TriangleSource {
  const Pattern& a;
  std::int64_t longest_row;
  const Schedule<Device>& schedule;
  Selection selection;                // its part is ignored
  const std::vector<int>& distances;  // of the diagonals from the main one, for DIA
  const Nodes<Device>& nodes;         // for CSR. If they have several rows, the schedule is theirs.
};

/// Thrown by a format whose set-up meets an entry that it has no place for.
struct Misfit {};

/// A matrix's rows by position, filtered by a selection.
struct SelectedRows {
  Pattern a;
  Selection selection;
  const int* rows;

  KOKKOS_FORCEINLINE_FUNCTION int row(int position) const { return mapped(rows, position); }

  /// Calls visit(k - begin, column) on the kept entries among [begin, end) of a position's row.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each(int position, std::int64_t begin, std::int64_t end,
                                        Visit visit) const {
    // Batches keep loads in flight, and keep the unpredictable test out of the loop that visits.
    constexpr int batch = 32;
    const int own_row = row(position);
    const auto count = static_cast<int>(end - begin);
    for (int start = 0; start < count; start += batch) {
      int columns[batch];
      int sources[batch];
      int kept = 0;
      const int stop = lesser(count, start + batch);
      KSPARSE_UNROLL_BY_8
      for (int k = start; k < stop; ++k) {
        const int column = selection.column(own_row, position, a.column(begin + k));
        columns[kept] = column;
        sources[kept] = k;
        kept += column != Selection::dropped ? 1 : 0;
      }
      for (int k = 0; k < kept; ++k) visit(sources[k], columns[k]);
    }
  }
};

}  // namespace ksparse::detail
