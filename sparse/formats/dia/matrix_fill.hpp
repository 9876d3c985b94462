#pragma once

// The copy of a matrix's values into a plan's diagonals.

#include <ksparse/formats/dia/padding.hpp>
#include <ksparse/formats/inspect.hpp>
#include <ksparse/formats/schedule.hpp>

namespace ksparse::detail {

/// Copies the main diagonal and one side of it. A duplicate, or an entry off the diagonals, is a misfit.
/// The upper side's pass also takes the values' fingerprint.
template <class Value>
struct FillDiagonals {
  enum { misfit, beside, hash };
  static constexpr int resident_warps = 32;
  static constexpr int slices_in_item = 4;  // which share one atomic addition
  static constexpr int most_kept = most_diagonals / 2 + 1;
  static_assert(most_kept <= 64, "a row notes its diagonals in one word");

  Pattern a;
  const Value* values;
  Value* stored;
  std::int64_t stride;
  Count* tally;
  int side;  // 1 for the upper triangle, and -1 for the lower
  int kept;
  int all_offsets[2 * most_kept];  // of both sides, rising, with a guard at the end

  /// Returns the row's entries beside the main diagonal. `Batch` of its entries are in flight.
  template <int Batch>
  KOKKOS_FORCEINLINE_FUNCTION int fill_row(int row) const {
    const Pattern given = a;  // a local copy, which the stores cannot alias
    if (Batch == 1 && given.has_offsets(row, all_offsets, 2 * kept - 1)) {
      const Value* middle = values + given.begin(row) + kept - 1;
      for (std::int64_t b = 0; b < kept; ++b) stored[b * stride + row] = as_entry<Value>(middle[side * b]);
      return kept - 1;
    }
    const int* offsets = all_offsets + kept - 1;
    Count seen = 0;
    int count = 0;
    int b = 0;
    bool fits = true;
    for (std::int64_t next = given.begin(row), end = given.end(row); next < end; next += Batch) {
      int found[Batch];
      Value loaded[Batch];
      for (int k = 0; k < Batch; ++k) found[k] = next + k < end ? side * (given.column(next + k) - row) : -1;
      for (int k = 0; k < Batch; ++k) loaded[k] = found[k] >= 0 ? values[next + k] : Value();
      KSPARSE_UNROLL
      for (int k = 0; k < Batch; ++k) {
        if (found[k] < 0) continue;
        if (offsets[b] > found[k]) b = 0;
        while (offsets[b] < found[k]) ++b;
        fits = fits && offsets[b] == found[k] && (seen >> b & 1U) == 0;
        if (!fits) continue;
        seen |= Count{1} << b;
        stored[b++ * stride + row] = as_entry<Value>(loaded[k]);
        count += found[k] > 0 ? 1 : 0;
      }
    }
    if (!fits) keep_greatest(tally[misfit], 1);
    for (; seen != ~Count{0} && (b = lowest_clear_bit(seen)) < kept; seen |= seen + 1)
      stored[b * stride + row] = padding<Value>();
    return count;
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    constexpr int batch = Lanes::is_warp ? 8 : 1;
    PerLane<Lanes, int> counts{};
    PerLane<Lanes, Count> hashes{};
    const std::int64_t end = lesser<std::int64_t>((item + 1) * slices_in_item * lane_count, a.rows);
    for (std::int64_t first = item * slices_in_item * lane_count; first < end; first += lane_count) {
      const auto count = static_cast<int>(lesser<std::int64_t>(lane_count, end - first));
      if (side > 0) add_hashes(lanes, values, a.begin(first), a.begin(first + count), hashes);
      lanes.each_scalar(count,
                        [&](int lane) { counts[lane] += fill_row<batch>(static_cast<int>(first) + lane); });
      lanes.sync();
    }
    const int total = lanes.sum(counts);
    const Count fingerprint = lanes.sum(hashes);
    if (!lanes.leads()) return;
    add_to(tally[beside], total);
    add_to(tally[hash], fingerprint);
  }
};

}  // namespace ksparse::detail
