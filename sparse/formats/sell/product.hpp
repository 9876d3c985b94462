#pragma once

// A plan's matrix in SELL.
//
// If the rows come in nodes with the same columns, as with several unknowns at each grid point, the rows and
// x are regrouped by unknown: position = (i mod size) * nodes + i / size. Offsets are then shared again.

#include <ksparse/formats/inspect.hpp>
#include <ksparse/formats/product.hpp>
#include <ksparse/formats/sell/builder.hpp>
#include <ksparse/formats/sell/kernel.hpp>

namespace ksparse::detail {

/// Slices without an order, of rows regrouped by unknown.
template <class Device>
KSPARSE_HAS_LAMBDA ProductOrder<Device> group_by_unknown(const SpaceOf<Device>& space, const Pattern& a,
                                                         std::int64_t longest_row, int size) {
  const int nodes = a.rows / size;
  ProductOrder<Device> order;
  Schedule<Device>& schedule = order.schedule;
  schedule.size = a.rows;
  schedule.slices = static_cast<int>(divide_up(nodes, lane_count)) * size;
  const auto spans = schedule.spans =
      uninitialised<Array<Span, Device>>("KokkosSparse::sell::spans", space, schedule.slices);
  const auto rows = schedule.rows =
      uninitialised<Array<int, Device>>("KokkosSparse::sell::rows", space, size > 1 ? a.rows : 0);
  const auto positions = order.column_positions =
      uninitialised<Array<int, Device>>("KokkosSparse::sell::positions", space, size > 1 ? a.cols : 0);
  Kokkos::parallel_for(
      "KokkosSparse::sell::cut_slices",
      range(space, greater(spans.size(), greater(rows.size(), positions.size()))),
      KOKKOS_LAMBDA(std::int64_t index) {
        const auto k = static_cast<int>(index);
        if (k < static_cast<int>(rows.size())) rows(k) = k % nodes * size + k / nodes;
        if (k < static_cast<int>(positions.size())) positions(k) = k % size * (a.cols / size) + k / size;
        if (k >= static_cast<int>(spans.size())) return;
        const int node = k / size * lane_count;
        spans(k) = {k % size * nodes + node, lesser(+lane_count, nodes - node)};
      });
  cut_long_rows(space, a, longest_row, schedule);
  return order;
}

/// Writes the row and the column's position of each slot that holds an entry. Items are slices, and then
/// segments.
struct ListSellSlots {
  SellTables tables;
  std::int64_t slices;
  const int* rows;
  int* slot_rows;
  int* slot_columns;

  KOKKOS_FORCEINLINE_FUNCTION void list(std::int64_t slot, int position, std::int64_t column) const {
    slot_rows[slot] = mapped(rows, position);
    slot_columns[slot] = static_cast<int>(column);
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    if (item >= slices) {
      const Segment segment = tables.segments[item - slices];
      lanes.each(lane_count, [&](int lane) {
        for (int k = lane; k < segment.slots; k += lane_count) {
          list(segment.slot + k, segment.position, tables.words[segment.word + k]);
        }
      });
      return;
    }
    const Slice slice = tables.slices[item];
    if (slice.slots == 0) return;
    each_slot(lanes, tables, slice, [&](int lane, int slot) {
      const int position = slice.first + lane;
      if (slice.form == Form::narrow) {
        list(slice.slot + slot, position, slice.base + tables.columns<NarrowColumn>(slice)[slot]);
      } else if (slice.form == Form::wide) {
        list(slice.slot + slot, position, tables.columns<Word>(slice)[slot]);
      } else if (const SharedOffset step = tables.steps(slice)[slot / lane_count];
                 (step.mask >> lane & 1U) != 0) {
        list(slice.slot + slot, position, position + step.offset);
      }
    });
  }
};

template <class Value, class Device>
struct SellProduct : ProductOrder<Device> {
  using Space = SpaceOf<Device>;
  using ProductOrder<Device>::schedule;
  using ProductOrder<Device>::column_positions;

  SellMatrix<Value, Device> matrix;

  SellProduct(const Space& space, const Pattern& a, std::int64_t longest_row) {
    // A CPU is slow to touch fresh memory, so its set-up first uses the room for the values. They fit there
    // unless shared offsets add padding.
    auto room = is_host<Device> ? matrix.make_room(space, a.entries + 4 * divide_up(a.rows, lane_count))
                                : Array<Value, Device>();
    const Array<char, Device> idle(reinterpret_cast<char*>(room.data()), bytes_of(room));
    const auto build = [&](int node_size) {
      ProductOrder<Device>::operator=(group_by_unknown<Device>(space, a, longest_row, node_size));
      return build_sell<1>(space, a, schedule, {Part::whole, data_or_null(column_positions), a.cols}, a.cols,
                           idle)[0];
    };
    const int node_size = longest_row <= longest_short_row ? find_node_size<Device>(space, a) : 1;
    SellPattern<Device> pattern = build(node_size);
    // Without shared offsets, regrouping only scatters the columns.
    if (node_size > 1 && 2 * pattern.summary.shared_offsets < a.entries) {
      pattern = {};
      pattern = build(1);
    }
    if (pattern.slots() > static_cast<std::int64_t>(room.size())) room = {};
    matrix = {space, pattern, room};
    schedule.spans = {};
  }

  Count copy_values(const Space& space, const Pattern& a, const Value* given,
                    const Array<Count, Device>& tally) const {
    return copy_and_hash(space, schedule, a, given, tally, matrix);
  }

  void gather_values(const Space& space, const Pattern& a, const Value* given,
                     const std::int64_t* order) const {
    launch_on_lanes("KokkosSparse::sell::copy_values", space,
                    schedule.slices + matrix.pattern.segments.size(),
                    matrix.copier(schedule, a.row_offsets, given, order), matrix.template copy_work<Value>());
  }

  const Array<Value, Device>& slots() const { return matrix.values; }
  void list_slots(const Space& space, int* rows, int* columns) const {
    launch_on_lanes(
        "KokkosSparse::sell::list_slots", space, schedule.slices + matrix.pattern.segments.size(),
        ListSellSlots{matrix.pattern.tables(), schedule.slices, data_or_null(schedule.rows), rows, columns});
  }

  template <class Sequence, class Scalar>
  void multiply(Sequence& sequence, const Operand<Scalar>& x, const Product<Scalar>& formula) const {
    launch_sell(sequence, matrix, schedule, {Part::whole, false}, x, formula);
  }

  Work work(std::int64_t count) const { return matrix.work(count) + Work{1.0 * bytes_of(schedule.rows), 0}; }
  bool takes_vectors_singly() const { return has_far_columns(summary()); }
  StorageSummary summary() const { return matrix.pattern.summary; }
  std::size_t bytes() const { return schedule.bytes() + matrix.bytes() + bytes_of(column_positions); }
};

}  // namespace ksparse::detail
