#pragma once

// The pivots of the diagonal incomplete factorisation M = (d + L) d^-1 (d + U), whose diagonal is that of A:
//   d_i = a_ii - the sum of a_ij a_ji / d_j over the rows j that are swept before i
//
// Rows are taken in the order of the sweep, colour by colour. Pivots start at zero, so a neighbour comes
// before a row exactly if it has one. Ghosts and rows outside the row set never do.

#include <ksparse/backend/tally.hpp>
#include <ksparse/formats/schedule.hpp>

namespace ksparse::detail {

/// Finds a_ij by bisection: in row i if the rows are sorted, or else in a list of column j's entries.
template <class Value>
struct EntryFinder {
  Pattern a;
  const Value* values;
  const std::int64_t* column_starts;   // null if the rows are sorted
  const std::int64_t* column_entries;  // rising within each column

  KOKKOS_FUNCTION DoubleOf<Value> operator()(int i, int j) const {
    const bool in_row = column_starts == nullptr;
    const std::int64_t begin = in_row ? a.begin(i) : column_starts[j];
    const std::int64_t end = in_row ? a.end(i) : column_starts[j + 1];
    const std::int64_t before = partition_point(end - begin, [&](std::int64_t k) {
      return in_row ? a.column(begin + k) < j : column_entries[begin + k] < a.begin(i);
    });
    DoubleOf<Value> sum{};  // of duplicates
    for (std::int64_t at = begin + before; at < end; ++at) {
      const std::int64_t k = in_row ? at : column_entries[at];
      if (k >= a.end(i) || a.column(k) != j) break;
      sum += convert<DoubleOf<Value>>(values[k]);
    }
    return sum;
  }
};

/// Factors the clusters of one stage. An item is a block of rows in place, or else a lane of a task.
template <class Value>
struct FactorClusters {
  using Exact = DoubleOf<Value>;

  /// A pivot below this share of a_ii, or of the other sign, is replaced by a_ii. So a definite matrix gets a
  /// definite preconditioner, and a singular one a regular preconditioner.
  static constexpr double least_share = 0.1;

  EntryFinder<Value> entry;
  Vectors<const Value> own;  // the caller's diagonal, or empty
  double threshold;
  Value* pivots;
  Stage stage;
  const int* task_starts;
  const Span* spans;  // null if the rows stay in place
  const int* rows;
  int node_size;

  KOKKOS_FUNCTION void factor(int i) const {
    const Pattern& a = entry.a;
    Exact diagonal{};
    Exact fill{};
    for (std::int64_t k = a.begin(i); k < a.end(i); ++k) {
      const int j = a.column(k);
      if (j == i) {
        diagonal += convert<Exact>(entry.values[k]);
      } else if (j < a.rows && magnitude(pivots[j]) > threshold) {
        fill += convert<Exact>(entry.values[k]) / convert<Exact>(pivots[j]) * entry(j, i);
      }
    }
    if (own.data != nullptr) diagonal = convert<Exact>(own(i, 0));
    const Exact pivot = diagonal - fill;
    const bool is_safe = diagonal == Exact() || real_part(pivot / diagonal) >= least_share;
    pivots[i] = convert<Value>(is_safe ? pivot : diagonal);
  }

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const auto lane = static_cast<int>(item % lane_count);
    const Span slices =
        stage.slices_of(static_cast<int>(spans != nullptr ? item / lane_count : item), task_starts);
    for (int s = slices.first; s < slices.first + slices.count; ++s) {
      if (spans == nullptr) {
        const Span own_rows = rows_of_slice(s, entry.a.rows / node_size);
        for (int k = 0; k < own_rows.count * node_size; ++k) factor(own_rows.first * node_size + k);
      } else if (lane < spans[s].count) {
        for (int r = 0; r < node_size; ++r) factor(rows[(spans[s].first + lane) * node_size + r]);
      }
    }
  }
};

/// The entries by column, or nothing if every row is sorted.
template <class Device>
KSPARSE_HAS_LAMBDA Groups<std::int64_t, Device> columns_if_unsorted(const SpaceOf<Device>& space,
                                                                    const Pattern& a) {
  const auto unsorted = make_tally<Device>(space, {0});
  Kokkos::parallel_for(
      "KokkosSparse::gauss_seidel::dilu[check_order]", range(space, a.rows), KOKKOS_LAMBDA(std::int64_t row) {
        for (std::int64_t k = a.begin(row) + 1; k < a.end(row); ++k) {
          if (a.column(k) < a.column(k - 1)) return keep_greatest(unsorted(0), 1);
        }
      });
  if (to_host(space, unsorted)[0] == 0) return {};
  const auto columns =
      uninitialised<Array<int, Device>>("KokkosSparse::gauss_seidel::columns", space, a.entries);
  Kokkos::parallel_for(
      "KokkosSparse::gauss_seidel::dilu[columns]", range(space, a.entries),
      KOKKOS_LAMBDA(std::int64_t k) { columns(k) = a.column(k); });
  return group_by<std::int64_t>(space, columns, a.cols);
}

/// The pivots, by the caller's rows. `own`, if not empty, stands in for a_ii. Waits for `space`.
template <class Value, class Device>
Array<Value, Device> dilu_pivots(const SpaceOf<Device>& space, const Pattern& a, const Value* values,
                                 const Vectors<const Value>& own, const Schedule<Device>& schedule,
                                 double threshold) {
  const auto columns = columns_if_unsorted<Device>(space, a);
  const auto pivots = filled<Value, Device>("KokkosSparse::gauss_seidel::pivots", space, a.rows, Value());
  const EntryFinder<Value> entry{a, values, data_or_null(columns.starts), columns.members.data()};
  const bool in_place = schedule.keeps_rows();
  for (const Stage& stage : schedule.colours) {
    Kokkos::parallel_for(
        "KokkosSparse::gauss_seidel::dilu[pivots]",
        range(space, std::int64_t{stage.tasks} * (in_place ? 1 : lane_count)),
        FactorClusters<Value>{entry, own, threshold, pivots.data(), stage, schedule.task_starts.data(),
                              in_place ? nullptr : schedule.spans.data(), schedule.rows.data(),
                              schedule.node_size});
  }
  space.fence();
  return pivots;
}

}  // namespace ksparse::detail
