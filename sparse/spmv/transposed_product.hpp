#pragma once

// The stored transpose of a plan. It is built from the plan's own slices, since the CSR arrays are gone.

#include <ksparse/spmv/sliced_product.hpp>

#include <optional>

namespace ksparse::detail {

/// Writes the row and the column of each slot that holds an entry. Items are slices, and then segments.
struct ListSlots {
  SliceTables tables;
  std::int64_t slices;
  const int* rows;
  const int* columns;  // of each column position
  int* slot_rows;
  int* slot_columns;

  KOKKOS_FORCEINLINE_FUNCTION void list(std::int64_t slot, int position, std::int64_t column) const {
    slot_rows[slot] = mapped(rows, position);
    slot_columns[slot] = mapped(columns, column);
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
      } else if (const Step step = tables.steps(slice)[slot / lane_count]; (step.mask >> lane & 1U) != 0) {
        list(slice.slot + slot, position, position + step.offset);
      }
    });
  }
};

/// The transpose as CSR, whose k-th value is in the slot `slots.members[k]` of the original.
template <class Device>
struct TransposedPattern {
  Groups<std::int64_t, Device> slots;
  Array<int, Device> columns;
};

template <class Device>
TransposedPattern<Device> transpose_pattern(const SpaceOf<Device>& space, const Slicing<Device>& slicing,
                                            const SlicedPattern<Device>& pattern,
                                            const Array<int, Device>& column_positions, int cols) {
  const auto columns =
      uninitialised<Array<int, Device>>("KokkosSparse::transpose::columns", column_positions.size());
  Kokkos::parallel_for(
      "KokkosSparse::transpose::invert_positions", range(space, columns.size()),
      KOKKOS_LAMBDA(std::int64_t k) { columns(column_positions(k)) = static_cast<int>(k); });
  const auto slot_rows =
      uninitialised<Array<int, Device>>("KokkosSparse::transpose::slot_rows", pattern.slots());
  const auto slot_columns =
      filled<int, Device>("KokkosSparse::transpose::slot_columns", space, pattern.slots(), cols);
  launch_on_lanes("KokkosSparse::transpose::list_slots", space, slicing.slices + pattern.segments.size(),
                  ListSlots{pattern.tables(), slicing.slices, data_or_null(slicing.rows),
                            data_or_null(columns), slot_rows.data(), slot_columns.data()});
  const auto slots = group_by<std::int64_t>(space, slot_columns, cols);
  Kokkos::parallel_for(
      "KokkosSparse::transpose::columns", range(space, pattern.summary.entries()),
      KOKKOS_LAMBDA(std::int64_t k) { slot_columns(k) = slot_rows(slots.members(k)); });
  space.fence();
  return {slots, slot_columns};
}

template <class Value, class Device>
class TransposedProduct {
 public:
  using Product = SlicedProduct<Value, Device>;

  TransposedProduct(const SpaceOf<Device>& space, const Product& original, int rows, int cols) {
    const auto [slots, columns] =
        transpose_pattern(space, original.slicing, original.matrix.pattern, original.column_positions, cols);
    slots_ = slots;
    Pattern pattern{cols, rows, original.matrix.pattern.summary.entries(), Indices(slots.starts.data()),
                    Indices(columns.data())};
    const Inspection found = inspect_pattern("SpmvPlan", space, pattern, make_inspection_tally<Device>());
    product_.emplace(space, pattern, found.longest_row);
    copy_values(space, original);
    space.fence();  // a product may start early, and read the matrix at once
  }

  void copy_values(const SpaceOf<Device>& space, const Product& original) const {
    product_->matrix.copy_values(space, product_->slicing, Indices(slots_.starts.data()),
                                 original.matrix.values.data(), slots_.members.data());
  }

  const Product& product() const { return *product_; }
  std::size_t bytes() const { return product_->bytes() + bytes_of(slots_.starts, slots_.members); }

 private:
  Groups<std::int64_t, Device> slots_;
  std::optional<Product> product_;
};

}  // namespace ksparse::detail
