#pragma once

// A CPU smoother's storage for an irregular matrix whose rows keep their places: a plain list of entries for
// each row and triangle.
//
// A run of rows has the slots that it has in the CSR arrays. Its lower triangle fills them from the front,
// and its upper one from the back. So nothing is counted beforehand, and both sweeps read upwards in memory.

#include <ksparse/storage/inspect.hpp>
#include <ksparse/storage/prefetch.hpp>
#include <ksparse/storage/sliced_pattern.hpp>
#include <ksparse/support/sequence.hpp>

namespace ksparse::detail {

/// One triangle of 32 consecutive rows.
struct ListSlice {
  std::int64_t slot;  // of the row that a sweep reaches first
  std::uint8_t lengths[lane_count];
};

template <class Stored, class Device>
class ListMatrix {
 public:
  Array<ListSlice, Device> lower;
  Array<ListSlice, Device> upper;
  Array<int, Device> columns;
  Array<Stored, Device> values;
  std::vector<int> runs;  // in sweep order
  int rows = 0;
  int run_slices = 0;  // a power of two
  StorageSummary summary;

  ListMatrix() = default;

  /// Takes room, which copy_values fills.
  ListMatrix(const Pattern& a, const std::vector<int>& sweep_order, int slices_in_run)
      : lower(uninitialised<decltype(lower)>("KokkosSparse::lists::slices", divide_up(a.rows, lane_count))),
        upper(uninitialised<decltype(upper)>("KokkosSparse::lists::slices", divide_up(a.rows, lane_count))),
        columns(uninitialised<decltype(columns)>("KokkosSparse::lists::columns", a.entries)),
        values(uninitialised<decltype(values)>("KokkosSparse::lists::values", a.entries)),
        runs(sweep_order),
        rows(a.rows),
        run_slices(slices_in_run) {}

  /// The first call writes the pattern too. Returns what hash_values would.
  template <class Value>
  Count copy_values(const SpaceOf<Device>& space, const Pattern& a, const Value* given) {
    std::vector<std::int64_t> moves(runs.size());
    for (std::size_t k = 0; k < runs.size(); ++k)
      moves[runs[k]] = (static_cast<std::int64_t>(k) - runs[k]) * run_slices * lane_count;
    Count hash = 0;
    Count entries = 0;
    const auto kernel = [&](const SimdLanes&, std::int64_t run) {
      a.columns.visit([&](const auto* given_columns) {
        const Filled filled = has_pattern_ ? fill<false>(a, given_columns, given, moves.data(), run)
                                           : fill<true>(a, given_columns, given, moves.data(), run);
        add_to(hash, filled.hash);
        add_to(entries, filled.entries);
      });
    };
    launch_on_lanes("KokkosSparse::lists::copy_values", space, static_cast<std::int64_t>(runs.size()), kernel,
                    {static_cast<double>(values.size() * (sizeof(Stored) + sizeof(Value) + sizeof(int))), 0});
    space.fence();
    summary.wide_columns = static_cast<std::int64_t>(entries);
    has_pattern_ = true;
    return hash;
  }

  bool empty() const { return runs.empty(); }
  std::size_t bytes() const { return bytes_of(lower, upper, columns, values); }

  /// One pass over a triangle for `count` vectors, without the vectors' own traffic.
  Work work(std::int64_t count) const {
    const double entries = static_cast<double>(summary.entries()) / 2;
    return {entries * (sizeof(Stored) + sizeof(int)) + static_cast<double>(bytes_of(lower)),
            (is_complex<Stored> ? 8.0 : 2.0) * entries * static_cast<double>(count)};
  }

 private:
  struct Filled {
    Count hash;
    Count entries;
  };

  /// Row r has the turn r + moves[its run] in a forward sweep. An entry that neither triangle takes is
  /// written to a free slot, which spares a branch.
  template <bool WithPattern, class Column, class Value>
  Filled fill(const Pattern a, const Column* given_columns, const Value* given, const std::int64_t* moves,
              std::int64_t run) const {
    int* const own_columns = columns.data();  // in registers, whatever the stores may alias
    Stored* const own_values = values.data();
    const int run_bits = __builtin_ctz(run_slices * lane_count);
    const std::int64_t first = run << run_bits;
    const std::int64_t last = lesser<std::int64_t>(a.rows, (run + 1) << run_bits);
    std::int64_t front = a.begin(first);
    std::int64_t back = a.begin(last);
    Count hash = 0;
    for (std::int64_t row = first, k = front; row < last; ++row) {
      const std::int64_t turn = row + moves[run];
      const std::int64_t old_front = front;
      const std::int64_t old_back = back;
      prefetch_ahead(given + k, 256);
      prefetch_ahead(given_columns + k, 128);
      for (const std::int64_t end = a.end(row); k < end; ++k) {
        const std::int64_t column = given_columns[k] < a.rows ? given_columns[k] : row;
        const std::int64_t other = column + moves[column >> run_bits];
        hash += hash_of(given[k], k);
        own_values[front] = own_values[back - 1] = convert<Stored>(given[k]);
        if (WithPattern) own_columns[front] = own_columns[back - 1] = static_cast<int>(column);
        front += other < turn ? 1 : 0;
        back -= other > turn ? 1 : 0;
      }
      if (!WithPattern) continue;
      const std::int64_t lane = row % lane_count;
      if (lane == 0) lower(row / lane_count).slot = old_front;
      upper(row / lane_count).slot = back;
      lower(row / lane_count).lengths[lane] = static_cast<std::uint8_t>(front - old_front);
      upper(row / lane_count).lengths[lane] = static_cast<std::uint8_t>(old_back - back);
    }
    return {hash, static_cast<Count>(front - a.begin(first) + a.begin(last) - back)};
  }

  bool has_pattern_ = false;
};

}  // namespace ksparse::detail
