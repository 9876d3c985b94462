#pragma once

// A SELL pattern with its values, and their refresh from CSR order.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/formats/inspect.hpp>
#include <ksparse/formats/sell/pattern.hpp>

namespace ksparse::detail {

/// What kernels need of a SellMatrix.
template <class Stored>
struct SellView : SellTables {
  const Stored* values;
};

/// Copies the values of slices, and then of segments. The value of CSR entry k is values[order[k]].
template <class Stored, class Value>
struct CopyValues {
  SellTables tables;
  const std::uint8_t* sources;
  const std::uint16_t* segment_sources;
  std::int64_t slices;
  std::int64_t slice_slots;
  const int* rows;
  const int* row_order;
  Indices row_offsets;
  const Value* values;
  const std::int64_t* order;  // null for k itself
  Stored* stored;

  KOKKOS_FORCEINLINE_FUNCTION Stored value(std::int64_t k) const {
    return convert<Stored>(read_only(values + (order != nullptr ? order[k] : k)));
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    if (item >= slices) {
      const Segment segment = tables.segments[item - slices];
      for (int start = 0; start < segment.slots; start += lane_count) {
        lanes.each(lesser(segment.slots - start, +lane_count), [&](int lane) {
          const std::int64_t slot = segment.slot + start + lane;
          stored[slot] = value(segment.source + segment_sources[slot - slice_slots]);
        });
      }
      return;
    }
    const Slice slice = tables.slices[mapped(row_order, item)];
    PerLane<Lanes, std::int64_t> begins{};
    lanes.each(slice.lanes, [&](int lane) { begins[lane] = row_offsets[mapped(rows, slice.first + lane)]; });
    const auto copy = [self = *this, places = sources + slice.slot, own = stored + slice.slot](
                          int slot, std::int64_t begin) {
      const int place = read_only(places + slot);
      own[slot] = place == no_source ? Stored() : self.value(begin + place);
    };
    if (slice.form == Form::shared) return lanes.across(slice.width, begins, copy);
    if constexpr (!Lanes::is_warp && in_host_pass) {
      if (order == nullptr) return copy_jagged(slice, begins);
    }
    each_slot(lanes, tables, slice, [&](int lane, int slot) { copy(slot, begins[lane]); });
  }

  /// A CPU's narrow or wide slice. Whole steps of 32 first list the slots' entries, so that one long loop
  /// copies them.
  template <class Begins>
  KOKKOS_FORCEINLINE_FUNCTION void copy_jagged(const Slice& slice, Begins& begins) const {
    constexpr int room = lane_count * (longest_short_row + 1);
    constexpr int group = 8;
    const std::uint8_t* header = tables.header(slice);
    std::int64_t ranked[lane_count];
    for (int rank = 0; rank < lane_count; ++rank) ranked[rank] = begins[header[rank]];
    if (rows == nullptr) {
      const std::int64_t count = row_offsets[slice.first + slice.lanes] - begins[0];
      for (std::int64_t k = 0; k < lesser<std::int64_t>(count, room); k += 64 / sizeof(Value))
        prefetch_line(values + begins[0] + count + k);
    }
    std::uint8_t places[room];
    std::int64_t entries[room];
    memcpy(places, sources + slice.slot, slice.slots);
    for (int k = 0, slot = 0; k < slice.width; slot += header[lane_count + k++]) {
      for (int rank = 0; rank < lane_count; ++rank) entries[slot + rank] = ranked[rank] + places[slot + rank];
    }
    const Value* const given = values;
    Stored* const own = stored + slice.slot;
    int slot = 0;
    for (; slot + group <= slice.slots; slot += group) {
      Stored loaded[group];
      for (int j = 0; j < group; ++j) loaded[j] = convert<Stored>(given[entries[slot + j]]);
      for (int j = 0; j < group; ++j) own[slot + j] = loaded[j];
    }
    for (; slot < slice.slots; ++slot) own[slot] = convert<Stored>(given[entries[slot]]);
  }
};

template <class Stored, class Device>
struct SellMatrix {
  SellPattern<Device> pattern;
  Array<Stored, Device> values;

  SellMatrix() = default;
  /// The values go into `room`, from make_room, unless that is empty.
  SellMatrix(const SpaceOf<Device>& space, const SellPattern<Device>& built,
             const Array<Stored, Device>& room = {})
      : pattern(built),
        values(room.size() > 0 ? room : make_room(space, built.slots()),
               std::pair<std::int64_t, std::int64_t>(0, built.slots())) {}

  static Array<Stored, Device> make_room(const SpaceOf<Device>& space, std::int64_t slots) {
    return with_spare<Stored, Device>("KokkosSparse::sell::values", space, slots, listed_step);
  }

  template <class Value>
  CopyValues<Stored, Value> copier(const Schedule<Device>& schedule, Indices row_offsets, const Value* given,
                                   const std::int64_t* order = nullptr) const {
    return {pattern.tables(),
            pattern.sources.data(),
            pattern.segment_sources.data(),
            schedule.slices,
            static_cast<std::int64_t>(pattern.sources.size()),
            data_or_null(schedule.rows),
            data_or_null(schedule.row_order),
            row_offsets,
            given,
            order,
            values.data()};
  }

  template <class Value>
  Work copy_work() const {
    return {static_cast<double>(values.size() * (sizeof(Stored) + sizeof(Value) + 1)), 0};
  }

  bool empty() const { return values.size() == 0; }
  SellView<Stored> for_kernels() const { return {pattern.tables(), values.data()}; }
  std::size_t bytes() const { return pattern.bytes() + bytes_of(values); }

  /// One pass over the matrix for `count` vectors, without the vectors' own traffic.
  Work work(std::int64_t count) const {
    return matrix_work<Stored>(pattern.streamed_bytes() + bytes_of(values), pattern.summary.entries(), count);
  }
};

/// Copies the values of a whole matrix or of both triangles, waits, and returns their fingerprint. A CPU
/// needs one pass: the slices go in the order of their rows, so hashing a little ahead streams those into the
/// cache.
template <class Device, class Value, class... Matrices>
Count copy_and_hash(const SpaceOf<Device>& space, const Schedule<Device>& schedule, const Pattern& a,
                    const Value* values, const Array<Count, Device>& tally, const Matrices&... parts) {
  const std::int64_t count = std::int64_t{schedule.slices} + schedule.whole.segments;
  const auto launch = [&](std::int64_t items, const auto& kernel) {
    launch_on_lanes("KokkosSparse::sell::copy_values", space, items, kernel,
                    (parts.template copy_work<Value>() + ...));
  };
  const std::array copies{parts.copier(schedule, a.row_offsets, values)...};
  if constexpr (is_host<Device>) {
    if (schedule.size == a.rows) {
      constexpr int run = 16;  // slices
      const Share<Device> items(count, run);
      const auto first_hashed = [&](std::int64_t worker) {
        const std::int64_t slice =
            worker == 0 ? 0 : lesser<std::int64_t>((worker + 1) * run, schedule.slices);
        return a.begin(slice * a.rows / schedule.slices);
      };
      Count hash = 0;
      launch(items.workers(), [&](const SimdLanes& lanes, std::int64_t worker) {
        add_to(hash, hash_run(values, first_hashed(worker), first_hashed(worker + 1)));
        items.each(worker, [&](std::int64_t item) {
          for (const auto& copy : copies) copy(lanes, item);
        });
      });
      space.fence();
      return hash;
    }
  }
  if constexpr (sizeof...(parts) == 1) {
    launch(count, copies[0]);
  } else {
    launch(2 * count, Alternating<typename decltype(copies)::value_type>{{copies[0], copies[1]}});
  }
  return hash_values(space, a, values, tally);
}

}  // namespace ksparse::detail
