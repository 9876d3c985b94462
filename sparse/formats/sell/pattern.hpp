#pragma once

// Sliced ELLPACK (SELL) without its values: where each entry is kept, and how its column is named.
//
// A slot holds one value. The words of a slice are, by its form:
//   shared  a SharedOffset for each 32 slots; lane l has the column first + l + offset, if its mask has l.
//           Slots outside the mask hold zero, and their x is never multiplied.
//   narrow  a header, then a 16-bit column for each slot, counted from `base`.
//   wide    a header, then a 32-bit column for each slot.
// Narrow and wide slices have no padding. They keep all rows' first entries, then all second entries, and so
// on, so that the lanes' loads are contiguous. On a GPU the header has the 32 row lengths. A CPU takes the
// rows from the longest to the shortest (jagged diagonals): its header has their 32 lanes, and then the
// number of rows in each step, down to zero.

#include <ksparse/formats/schedule.hpp>
#include <ksparse/formats/summary.hpp>

namespace ksparse::detail {

enum class Form : std::uint8_t { shared, narrow, wide };

struct alignas(8) SharedOffset {
  int offset;
  std::uint32_t mask;
};

struct alignas(16) Slice {
  std::int64_t slot;  // its first
  std::int64_t word;  // its first
  int first;          // position
  int base;
  std::uint16_t slots;
  std::uint8_t lanes;
  std::uint8_t width;  // the shared offsets, or the longest row
  Form form;
  bool has_long_rows;
};

/// The kept entries among `segment_length` consecutive ones of a long row. Its words are 32-bit columns.
struct Segment {
  std::int64_t slot;
  std::int64_t word;
  std::int64_t source;  // where it starts in the CSR arrays
  int slots;
  int position;
};

using Word = std::uint32_t;
using NarrowColumn [[gnu::may_alias]] = std::uint16_t;
/// A CPU takes a step's entries this many at a time, even past its end. So as many zeros follow a slice's
/// columns, and as many spare values the last slice's.
inline constexpr int listed_step = 8;
inline constexpr std::uint8_t no_source = 255;

KOKKOS_FORCEINLINE_FUNCTION int header_words(const Slice& slice) {
  return (lane_count + (in_host_pass ? slice.width / 8 * 8 + 8 : 0)) / static_cast<int>(sizeof(Word));
}

/// What kernels need of a SellPattern.
struct SellTables {
  const Slice* slices;
  const Word* words;
  const Segment* segments;
  const int* segment_starts;
  bool prefetches_x;  // on a CPU, which then reads a little past the last columns

  KOKKOS_FORCEINLINE_FUNCTION const SharedOffset* steps(const Slice& slice) const {
    return reinterpret_cast<const SharedOffset*>(words + slice.word);
  }
  KOKKOS_FORCEINLINE_FUNCTION const std::uint8_t* header(const Slice& slice) const {
    return reinterpret_cast<const std::uint8_t*>(words + slice.word);
  }
  template <class Column>
  KOKKOS_FORCEINLINE_FUNCTION const Column* columns(const Slice& slice) const {
    return reinterpret_cast<const Column*>(words + slice.word + header_words(slice));
  }
};

/// With far columns, several vectors would push each other out of the caches.
inline bool has_far_columns(const StorageSummary& storage) {
  return 2 * (storage.wide_columns + storage.long_rows) > storage.entries();
}

template <class Device>
struct SellPattern {
  Array<Slice, Device> slices;
  Array<Word, Device> words;
  Array<Segment, Device> segments;
  Array<int, Device> segment_starts;
  // Where each slot's value comes from: its place in the CSR row, or in the segment. Segments' slots are
  // last.
  Array<std::uint8_t, Device> sources;
  Array<std::uint16_t, Device> segment_sources;
  StorageSummary summary;
  int operand_rows = 0;

  std::int64_t slots() const { return sources.size() + segment_sources.size(); }
  SellTables tables() const {
    return {slices.data(), words.data(), segments.data(), segment_starts.data(),
            operand_rows > HostConstants::rows_in_cache && has_far_columns(summary)};
  }
  std::size_t streamed_bytes() const { return bytes_of(slices, words, segments); }
  std::size_t bytes() const { return streamed_bytes() + bytes_of(sources, segment_sources); }
};

/// Calls visit(lane, slot within the slice) on every slot of a slice.
template <class Lanes, class Visit>
KOKKOS_FORCEINLINE_FUNCTION void each_slot([[maybe_unused]] const Lanes& lanes, const SellTables& tables,
                                           const Slice& slice, Visit visit) {
  if constexpr (Lanes::is_warp) {
    const int length = slice.form == Form::shared ? slice.width : tables.header(slice)[lanes.lane];
    typename Lanes::Cursor cursor(lanes.lane);
    KSPARSE_UNROLL_BY_4
    for (int k = 0; k < slice.width; ++k) {
      const int slot = cursor.next(k < length);
      if (k < length) visit(lanes.lane, slot);
    }
  } else if (slice.form == Form::shared) {
    for (int slot = 0; slot < slice.slots; ++slot) visit(slot % lane_count, slot);
  } else {
    const std::uint8_t* header = tables.header(slice);
    for (int k = 0, slot = 0; k < slice.width; ++k) {
      for (int rank = 0, rows = header[lane_count + k]; rank < rows; ++rank) visit(header[rank], slot++);
    }
  }
}

}  // namespace ksparse::detail
