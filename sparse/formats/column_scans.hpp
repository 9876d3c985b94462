#pragma once

// A CPU's passes over the caller's columns. They are compiled with the library's instruction set.

#include <ksparse/backend/tally.hpp>
#include <ksparse/support/pattern.hpp>

namespace ksparse::detail {

struct ColumnScan {
  Count hash;
  Count highest;  // as unsigned, so that a negative column is high
};

/// The pair's term in the fingerprint of a pattern.
KOKKOS_FORCEINLINE_FUNCTION Count hash_of_pair(Count first, Count second, std::int64_t pair) {
  return mix(first << 32 | second, pair);
}

/// Of the pairs of entries in [begin, end). An odd last entry is paired with itself.
ColumnScan scan_pairs(const Pattern& a, std::int64_t begin, std::int64_t end);

inline constexpr int label_stride = 32;  // which few rows exceed

/// Gives each of `count` entries from `start` on the label of its row, and writes up to `label_stride` more.
/// `row` has the first entry. Returns the first row that does not end among them, or else `last`.
template <class Label, class LabelOf>
std::int64_t label_entries(const Pattern& a, std::int64_t row, std::int64_t last, std::int64_t start,
                           int count, Label* labels, LabelOf label_of) {
  for (std::int64_t from = 0; row < last; ++row) {
    const std::int64_t to = a.end(row) - start;
    for (const Label own = label_of(static_cast<int>(row)); from < lesser<std::int64_t>(to, count);
         from += label_stride)
      std::fill_n(labels + from, label_stride, own);
    if (to > count) break;
    from = to;
  }
  return row;
}

/// For a row without exactly one entry on the diagonal, or with it too far on.
inline constexpr int no_place = 0xffff;

/// Sets places[row] to the place of the diagonal entry in each row of [first, last).
void find_diagonal_places(const Pattern& a, int first, int last, std::uint16_t* places);

/// Sets seen[column / block_size] for the entries in [begin, end). A ghost column sets the element that
/// follows the last block's.
void mark_blocks(const Pattern& a, std::int64_t begin, std::int64_t end, int block_size, std::uint16_t* seen);

/// The sum of h(i) h(j) sign(h(j) - h(i)) over the entries (i, j) in [begin, end), modulo 2^64, where h is a
/// hash. Over a whole pattern it is zero if that is symmetric. Ghost columns do not count.
Count sum_asymmetry(const Pattern& a, std::int64_t begin, std::int64_t end);

}  // namespace ksparse::detail
