#pragma once

// A smoother's storage for a matrix on few diagonals, whose rows keep their places. A slice is 32 consecutive
// rows, and a stripe is its part of one diagonal. Every slice has the same stripes, so a kernel knows all its
// addresses without reading anything first.

#include <ksparse/storage/inspect.hpp>
#include <ksparse/storage/padding.hpp>
#include <ksparse/storage/sliced_pattern.hpp>
#include <ksparse/support/sequence.hpp>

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
};

/// The triangle that a sweep in one direction has behind it.
struct StepLists {
  std::vector<StripeStep> steps;
  std::vector<SliceSteps> slices;  // of the first slices; later ones repeat them
};

/// Copies values from CSR order, and takes their fingerprint on the way.
template <class Stored, class Value>
struct FillStripes {
  static constexpr int resident_warps = 48;

  StripeShape shape;
  const std::uint8_t* sources;
  Indices row_offsets;
  const Value* values;
  Stored* stored;
  Count* hash;
  int slices_in_item;  // which share one atomic addition

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const Value* const given = values;  // in registers, whatever the stores may alias
    const auto begin_of = [&](std::int64_t row) {
      return row_offsets[lesser<std::int64_t>(row, shape.rows)];
    };
    const bool is_joined = shape.side_stride < shape.slice_stride;  // whether the sides follow each other
    PerLane<Lanes, Count> hashes{};
    for (auto slice = item * slices_in_item;
         slice < lesser<std::int64_t>((item + 1) * slices_in_item, shape.slices()); ++slice) {
      PerLane<Lanes, std::int64_t> begins;
      lanes.each(lane_count, [&](int lane) { begins[lane] = begin_of(slice * lane_count + lane); });
      lanes.add_range(begin_of(slice * lane_count), begin_of((slice + 1) * lane_count), hashes,
                      [&](std::int64_t k) { return hash_of(read_only(given + k), k); });
      for (int side = 0; side < (is_joined ? 1 : 2); ++side) {
        const std::int64_t first = slice * shape.slice_stride + side * shape.side_stride;
        lanes.across(shape.width * (is_joined ? 2 : 1), begins,
                     [given, places = sources + first, own = stored + first](int slot, std::int64_t begin) {
                       const int place = read_only(places + slot);
                       own[slot] = place == no_source ? padding<Stored>()
                                                      : as_entry<Stored>(read_only(given + begin + place));
                     });
      }
    }
    const Count total = lanes.sum(hashes);
    if (lanes.leads()) add_to(*hash, total);
  }
};

template <class Stored, class Device>
struct StripeMatrix {
  StripePattern<Device> pattern;
  Array<Stored, Device> values;

  StripeMatrix() = default;
  explicit StripeMatrix(const StripePattern<Device>& built)
      : pattern(built),
        values(uninitialised<Array<Stored, Device>>("KokkosSparse::stripes::values", built.shape.slots())) {}

  /// Returns what hash_values would.
  template <class Value>
  Count copy_values(const SpaceOf<Device>& space, Indices row_offsets, const Value* given,
                    const Array<Count, Device>& tally) const {
    const int slices = pattern.shape.slices();
    const int slices_in_item = is_gpu<Device> ? slices / 65536 + 1 : slices / 1024 + 1;
    copy_to_device<Device>(space, tally.data(), std::vector<Count>{0});
    launch_on_lanes("KokkosSparse::stripes::copy_values", space, divide_up(slices, slices_in_item),
                    FillStripes<Stored, Value>{pattern.shape, pattern.sources.data(), row_offsets, given,
                                               values.data(), tally.data(), slices_in_item},
                    {static_cast<double>(values.size() * (sizeof(Stored) + sizeof(Value) + 1)), 0});
    return to_host(space, tally)[0];
  }

  bool empty() const { return values.size() == 0; }
  std::size_t bytes() const { return bytes_of(values, pattern.sources); }

  /// One pass over a triangle for `count` vectors, without the vectors' own traffic.
  Work work(std::int64_t count) const {
    return {static_cast<double>(bytes_of(values)) / 2,
            (is_complex<Stored> ? 4.0 : 1.0) * static_cast<double>(pattern.summary.entries() * count)};
  }
};

}  // namespace ksparse::detail
