#pragma once

// A smoother's storage for a matrix on few diagonals, whose rows keep their places. A slice is 32 consecutive
// rows, and a stripe is its part of one diagonal. Every slice has the same stripes, so a kernel knows all its
// addresses without reading anything first.

#include <ksparse/storage/padding.hpp>
#include <ksparse/storage/sliced_pattern.hpp>
#include <ksparse/support/launch.hpp>

namespace ksparse::detail {

/// Lane l multiplies the slot `slot + l` of its slice with the column row + offset, if the mask has l.
struct alignas(16) StripeStep {
  std::int64_t slot;
  int offset;
  std::uint32_t mask;
};

struct StepRange {
  int begin;
  int end;
};

/// A slice's part of a triangle: all of it, and again split into what stays within the slice and what leaves
/// it.
struct SliceSteps {
  StepRange all;
  StepRange inner;  // by rising distance
  StepRange outer;
};

/// Where the slots lie. Each side of the main diagonal has `width` stripes, by rising distance.
struct StripeShape {
  int rows = 0;
  int width = 0;
  std::uint32_t near = 0;  // has bit d for each distance d below 32
  std::int64_t slice_stride = 0;
  std::int64_t side_stride = 0;  // from the stripes left of the diagonal to those right of it

  KOKKOS_FORCEINLINE_FUNCTION int slices() const { return static_cast<int>(divide_up(rows, lane_count)); }
  KOKKOS_FORCEINLINE_FUNCTION int lanes(int slice) const {
    return lesser(+lane_count, rows - slice * lane_count);
  }
  std::int64_t slots() const { return std::int64_t{2} * width * lane_count * slices(); }
};

template <class Device>
struct StripePattern {
  StripeShape shape;
  std::vector<int> distances;
  Array<std::uint8_t, Device> sources;  // of each slot: its place in the CSR row, or no_source
  StorageSummary summary;
  int longest_row = 0;  // in the CSR arrays
};

/// The triangle that a sweep in one direction has behind it.
struct StepLists {
  std::vector<StripeStep> steps;
  std::vector<SliceSteps> slices;  // of the first slices; later ones repeat them
};

template <class Stored, class Device>
struct StripeMatrix {
  StripePattern<Device> pattern;
  Array<Stored, Device> values;

  StripeMatrix() = default;
  explicit StripeMatrix(const StripePattern<Device>& built)
      : pattern(built),
        values(uninitialised<Array<Stored, Device>>("KokkosSparse::stripes::values", built.shape.slots())) {}

  bool empty() const { return values.size() == 0; }
  std::size_t bytes() const { return bytes_of(values, pattern.sources); }

  /// One pass over a triangle for `count` vectors, without the vectors' own traffic.
  Work work(std::int64_t count) const {
    return {static_cast<double>(bytes_of(values)) / 2,
            (is_complex<Stored> ? 4.0 : 1.0) * static_cast<double>(pattern.summary.entries() * count)};
  }
};

}  // namespace ksparse::detail
