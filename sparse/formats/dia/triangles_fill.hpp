#pragma once

// The set-up of sliced DIA: where each entry goes, and the copy of the values.

#include <ksparse/formats/dia/steps.hpp>
#include <ksparse/formats/inspect.hpp>

namespace ksparse::detail {

/// Writes each slot's source, which is its place in the CSR row. A duplicate, or an entry off the diagonals,
/// is a misfit.
struct PlaceEntries {
  enum { misfit, placed };
  static constexpr int slices_in_item = 8;  // these share one atomic addition

  Pattern a;
  DiaShape shape;
  const int* offsets;  // rising, with 0 in the middle and a guard at the end
  std::uint8_t* sources;
  Count* tally;

  /// Returns the row's entries in the diagonals. Its sources start as those of a row that has them all.
  KOKKOS_FORCEINLINE_FUNCTION int place_row(int row, std::uint8_t* __restrict__ own) const {
    const Pattern given = a;  // in registers, whatever the stores may alias
    const int* const known = offsets;
    const int width = shape.width;
    const int count = 2 * width + 1;
    if (row < a.rows - known[count - 1] && given.has_offsets(row, known, count)) return count - 1;
    for (int slot = 0; slot < width * lane_count; slot += lane_count)
      own[slot] = own[shape.side_stride + slot] = empty_slot;
    if (row >= a.rows) return 0;
    const std::int64_t begin = given.begin(row);
    int kept = 0;
    for (int place = 0, length = static_cast<int>(given.length(row)), next = 0; place < length; ++place) {
      const int column = given.column(begin + place);
      if (column >= given.rows) continue;
      const int offset = column - row;
      if (known[next] != offset) {
        next = static_cast<int>(
            partition_point(std::int64_t{2} * width, [&](auto k) { return known[k] < offset; }));
        if (known[next] != offset) return fail();
      }
      const int diagonal = next++ - width;
      if (offset == 0) continue;
      const int slot = (diagonal < 0 ? -diagonal - 1 : diagonal - 1) * lane_count;
      std::uint8_t& source = own[diagonal < 0 ? slot : shape.side_stride + slot];
      if (source != empty_slot) return fail();
      source = static_cast<std::uint8_t>(place);
      ++kept;
    }
    return kept;
  }

  KOKKOS_FUNCTION int fail() const {
    keep_greatest(tally[misfit], 1);
    return 0;
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const std::int64_t first = item * slices_in_item;
    const std::int64_t last = lesser<std::int64_t>(first + slices_in_item, shape.slices());
    PerLane<Lanes, int> kept{};
    for (std::int64_t slice = first; slice < last; ++slice) {
      std::uint8_t* own = sources + slice * shape.slice_stride;
      for (int side = 0; side < 2; ++side) {
        for (int k = 0, width = shape.width; k < width; ++k) {
          std::uint8_t* diagonal = own + side * shape.side_stride + std::ptrdiff_t{k} * lane_count;
          const auto place = static_cast<std::uint8_t>(side == 0 ? width - 1 - k : width + 1 + k);
          lanes.each(lane_count, [&](int lane) { diagonal[lane] = place; });
        }
      }
      lanes.each_scalar(lane_count, [&](int lane) {
        kept[lane] +=
            place_row(static_cast<int>(lesser<std::int64_t>(slice * lane_count + lane, a.rows)), own + lane);
      });
    }
    const int total = lanes.sum(kept);
    if (lanes.leads()) add_to(tally[placed], total);
  }
};

/// Copies values from CSR order, and takes their fingerprint on the way.
template <class Stored, class Value>
struct FillSlices {
  static constexpr int resident_warps = 48;

  DiaShape shape;
  const std::uint8_t* sources;
  Indices row_offsets;
  const Value* values;
  Stored* stored;
  Count* hash;
  int slices_in_item;  // these share one atomic addition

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
      add_hashes(lanes, given, begin_of(slice * lane_count), begin_of((slice + 1) * lane_count), hashes);
      for (int side = 0; side < (is_joined ? 1 : 2); ++side) {
        const std::int64_t first = slice * shape.slice_stride + side * shape.side_stride;
        lanes.across(shape.width * (is_joined ? 2 : 1), begins,
                     [given, places = sources + first, own = stored + first](int slot, std::int64_t begin) {
                       const int place = read_only(places + slot);
                       own[slot] = place == empty_slot ? padding<Stored>()
                                                       : as_entry<Stored>(read_only(given + begin + place));
                     });
      }
    }
    const Count total = lanes.sum(hashes);
    if (lanes.leads()) add_to(*hash, total);
  }
};

/// Calls launch(kernel, warps that share an item) on the kernel that suits rows of this length.
template <class Lanes, class Stored, class Value, class Launch>
void with_fill_kernel(const Lanes&, const FillSlices<Stored, Value>& fill, std::int64_t /*longest_row*/,
                      Launch launch) {
  launch(fill, 1);
}

}  // namespace ksparse::detail
