#pragma once

// The choice of a slice's form, from what a pass over its rows has found.

#include <ksparse/formats/selection.hpp>
#include <ksparse/formats/sell/pattern.hpp>

#include <climits>

namespace ksparse::detail {

inline constexpr int most_steps = 128;

/// The steps worth looking for in a slice whose longest short row has this many entries, kept or not.
KOKKOS_FORCEINLINE_FUNCTION int step_limit(Span span, int longest) {
  return span.count == lane_count ? lesser(most_steps, longest + 2) : 0;
}

/// Of the kept entries of a slice's short rows.
struct Survey {
  int entries = 0;
  int width = 0;  // the most in a row
  int lowest = INT_MAX;
  int highest = 0;
  int steps = 0;  // or 0 if they cannot share offsets
  bool has_long_rows = false;
};

/// A CPU loads all 32 elements of x for a step before it masks them, so all must exist.
KOKKOS_FORCEINLINE_FUNCTION bool is_inside(Span span, int offset, int operand_rows) {
  return span.first + offset >= 0 && span.first + offset <= operand_rows - lane_count;
}

/// The cheapest form, with `slot` and `word` holding its sizes.
KOKKOS_INLINE_FUNCTION Slice choose_form(Span span, const Survey& found) {
  Slice slice{
      0, 0, span.first, 0, 0, static_cast<std::uint8_t>(span.count), 0, Form::shared, found.has_long_rows};
  if (found.entries == 0) return slice;
  const bool narrow = found.highest - found.lowest <= 0xffff;
  constexpr int value_bytes = 8;
  if (found.steps > 0 &&
      found.steps * lane_count * value_bytes <= found.entries * (value_bytes + (narrow ? 2 : 4))) {
    slice.width = static_cast<std::uint8_t>(found.steps);
    slice.slots = static_cast<std::uint16_t>(found.steps * lane_count);
    slice.word = std::int64_t{2} * found.steps;
  } else {
    slice.form = narrow ? Form::narrow : Form::wide;
    slice.base = narrow ? found.lowest : 0;
    slice.width = static_cast<std::uint8_t>(found.width);
    slice.slots = static_cast<std::uint16_t>(found.entries);
    slice.word =
        header_words(slice) + 2 * divide_up(found.entries + (in_host_pass ? listed_step : 0), narrow ? 4 : 2);
  }
  slice.slot = 4 * divide_up(slice.slots, 4);  // each slice starts on a 32-byte sector
  return slice;
}

}  // namespace ksparse::detail
