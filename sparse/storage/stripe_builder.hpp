#pragma once

// Finds whether a matrix suits stripes, and where each of its entries goes.

#include <ksparse/storage/distances.hpp>
#include <ksparse/storage/stripes.hpp>
#include <ksparse/support/sequence.hpp>

#include <climits>
#include <optional>

namespace ksparse::detail {

/// Writes the sources. A duplicate, or an entry off the stripes, is a misfit.
struct PlaceEntries {
  enum { misfit, placed };
  static constexpr int slices_in_item = 8;  // which share one atomic addition

  Pattern a;
  StripeShape shape;
  const int* offsets;  // rising, with 0 in the middle and a guard at the end
  std::uint8_t* sources;
  Count* tally;

  /// Returns the row's entries in the stripes.
  KOKKOS_FORCEINLINE_FUNCTION int place_row(int row, std::uint8_t* __restrict__ own) const {
    const Pattern given = a;  // in registers, whatever the stores may alias
    const int* const known = offsets;
    const int width = shape.width;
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
      const int stripe = next++ - width;
      if (offset == 0) continue;
      const int slot = (stripe < 0 ? -stripe - 1 : stripe - 1) * lane_count;
      std::uint8_t& source = own[stripe < 0 ? slot : shape.side_stride + slot];
      if (source != no_source) return fail();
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
          std::uint8_t* stripe = own + side * shape.side_stride + std::ptrdiff_t{k} * lane_count;
          lanes.each(lane_count, [&](int lane) { stripe[lane] = no_source; });
        }
      }
      lanes.in_turn(shape.lanes(static_cast<int>(slice)), [&](int lane) {
        kept[lane] += place_row(static_cast<int>(slice * lane_count) + lane, own + lane);
      });
    }
    const int total = lanes.sum(kept);
    if (lanes.leads()) add_to(tally[placed], total);
  }
};

/// Nothing if the matrix does not suit.
template <class Device>
std::optional<StripePattern<Device>> build_stripe_pattern(const SpaceOf<Device>& space, const Pattern& a,
                                                          std::int64_t longest_row) {
  constexpr double most_slots_for_an_entry = 1.3;
  const std::vector<int> distances = sample_distances<Device>(space, a, longest_row);
  StripeShape shape{a.rows, static_cast<int>(distances.size())};
  if (distances.empty() || shape.slots() > most_slots_for_an_entry * (a.entries - a.rows))
    return std::nullopt;
  // A CPU streams one side at a time. A GPU reads some of each, from slices that are far apart.
  const std::int64_t side = std::int64_t{shape.width} * lane_count;
  shape.slice_stride = is_gpu<Device> ? 2 * side : side;
  shape.side_stride = is_gpu<Device> ? side : side * shape.slices();
  std::vector<int> offsets{0};
  for (const int distance : distances) {
    if (distance < lane_count) shape.near |= 1U << distance;
    offsets.insert(offsets.begin(), -distance);
    offsets.push_back(distance);
  }
  offsets.push_back(INT_MAX);
  // Rows that need more than the one before them take a CPU longer in stripes than in slices.
  if (!is_gpu<Device> && shape.near > 1U << 1) return std::nullopt;

  const auto known = to_device<Device>("KokkosSparse::stripes::offsets", space, offsets);
  const auto sources =
      uninitialised<Array<std::uint8_t, Device>>("KokkosSparse::stripes::sources", shape.slots());
  const auto tally = make_tally<Device>(space, {0, 0});
  launch_on_lanes("KokkosSparse::stripes::place", space,
                  divide_up(shape.slices(), PlaceEntries::slices_in_item),
                  PlaceEntries{a, shape, known.data(), sources.data(), tally.data()});
  const auto found = to_host(space, tally);
  if (found[PlaceEntries::misfit] != 0) return std::nullopt;
  const auto entries = static_cast<std::int64_t>(found[PlaceEntries::placed]);
  return StripePattern<Device>{
      shape, distances, sources, {entries, 0, 0, 0, shape.slots() - entries}, static_cast<int>(longest_row)};
}

extern template std::optional<StripePattern<DefaultDevice>> build_stripe_pattern<DefaultDevice>(
    const SpaceOf<DefaultDevice>&, const Pattern&, std::int64_t);

}  // namespace ksparse::detail
