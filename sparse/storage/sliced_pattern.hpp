#pragma once

// The sliced storage without its values: where each entry is kept, and how its column is named.
//
// A slot holds one value. The words of a slice are, by its form:
//   shared  a Step for each 32 slots; lane l of a step has the column first + l + offset, if its mask has l.
//           Slots outside the mask hold zero, and their x is never multiplied.
//   narrow  32 row lengths of one byte, then a 16-bit column for each slot, counted from `base`.
//   wide    32 row lengths of one byte, then a 32-bit column for each slot.
// Narrow and wide slices have no padding. A CPU keeps their slots row by row. A GPU keeps all rows' first
// entries, then all second entries, and so on, so that a warp's loads are contiguous.

#include <ksparse/storage/slicing.hpp>

namespace ksparse::detail {

enum class Form : std::uint8_t { shared, narrow, wide };

struct alignas(8) Step {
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
  std::uint8_t width;  // steps, or the longest row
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
inline constexpr int length_words = lane_count / sizeof(Word);
/// A CPU fetches x for the word this far ahead, whatever it holds. So as many spare words follow the last.
inline constexpr int column_lead = 128;
inline constexpr std::uint8_t no_source = 255;

/// What kernels need of a SlicedPattern.
struct SliceTables {
  const Slice* slices;
  const Word* words;
  const Segment* segments;
  const int* segment_starts;

  KOKKOS_FORCEINLINE_FUNCTION const Step* steps(const Slice& slice) const {
    return reinterpret_cast<const Step*>(words + slice.word);
  }
  KOKKOS_FORCEINLINE_FUNCTION const std::uint8_t* lengths(const Slice& slice) const {
    return reinterpret_cast<const std::uint8_t*>(words + slice.word);
  }
  template <class Column>
  KOKKOS_FORCEINLINE_FUNCTION const Column* columns(const Slice& slice) const {
    return reinterpret_cast<const Column*>(words + slice.word + length_words);
  }
};

}  // namespace ksparse::detail

namespace ksparse {

/// How many entries a plan or a smoother keeps in each way.
struct StorageSummary {
  std::int64_t shared_offsets = 0;  ///< columns named once for the 32 rows of a slice
  std::int64_t narrow_columns = 0;  ///< 16-bit columns
  std::int64_t wide_columns = 0;    ///< 32-bit columns
  std::int64_t long_rows = 0;       ///< in rows that are split among threads
  std::int64_t padding = 0;         ///< stored zeros that are no entry
  std::int64_t mirrored = 0;        ///< of those with shared offsets: read from the other triangle

  std::int64_t entries() const { return shared_offsets + narrow_columns + wide_columns + long_rows; }
  StorageSummary operator+(const StorageSummary& other) const {
    return {shared_offsets + other.shared_offsets,
            narrow_columns + other.narrow_columns,
            wide_columns + other.wide_columns,
            long_rows + other.long_rows,
            padding + other.padding,
            mirrored + other.mirrored};
  }
};

namespace detail {

/// Whether several vectors should go one by one. With far columns they would push each other out of the
/// caches.
inline bool takes_vectors_singly(const StorageSummary& storage) {
  return 2 * (storage.wide_columns + storage.long_rows) > storage.entries();
}

template <class Device>
struct SlicedPattern {
  Array<Slice, Device> slices;
  Array<Word, Device> words;
  Array<Segment, Device> segments;
  Array<int, Device> segment_starts;
  // Where each slot's value comes from: its place in the CSR row, or in the segment. Segments' slots are
  // last.
  Array<std::uint8_t, Device> sources;
  Array<std::uint16_t, Device> segment_sources;
  StorageSummary summary;

  std::int64_t slots() const { return sources.size() + segment_sources.size(); }
  SliceTables tables() const { return {slices.data(), words.data(), segments.data(), segment_starts.data()}; }
  std::size_t streamed_bytes() const { return bytes_of(slices, words, segments); }
  std::size_t bytes() const { return streamed_bytes() + bytes_of(sources, segment_sources); }
};

/// Calls visit(lane, slot within the slice) on every slot of a slice.
template <class Visit>
KOKKOS_FORCEINLINE_FUNCTION void each_slot(const SimdLanes&, const SliceTables& tables, const Slice& slice,
                                           Visit visit) {
  if (slice.form == Form::shared) {
    for (int slot = 0; slot < slice.slots; ++slot) visit(slot % lane_count, slot);
    return;
  }
  for (int lane = 0, slot = 0; lane < slice.lanes; ++lane) {
    for (const int end = slot + tables.lengths(slice)[lane]; slot < end; ++slot) visit(lane, slot);
  }
}

#ifdef KOKKOS_ENABLE_CUDA
/// Finds a lane's slots in a narrow or wide slice. All lanes of the warp call next() together.
class SlotCursor {
 public:
  __device__ explicit SlotCursor(int lane) : lanes_below_((1U << lane) - 1) {}

  __device__ __forceinline__ int next(bool active) {
    const unsigned mask = __ballot_sync(WarpLanes::all, active);
    const int slot = start_ + __popc(mask & lanes_below_);
    start_ += __popc(mask);
    return slot;
  }

 private:
  unsigned lanes_below_;
  int start_ = 0;
};

template <class Visit>
__device__ __forceinline__ void each_slot(const WarpLanes& lanes, const SliceTables& tables,
                                          const Slice& slice, Visit visit) {
  const int length = slice.form == Form::shared ? slice.width : tables.lengths(slice)[lanes.lane];
  SlotCursor cursor(lanes.lane);
#pragma unroll 4
  for (int k = 0; k < slice.width; ++k) {
    const int slot = cursor.next(k < length);
    if (k < length) visit(lanes.lane, slot);
  }
}
#endif

}  // namespace detail
}  // namespace ksparse
