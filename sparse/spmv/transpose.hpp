#pragma once

// The stored transpose of a plan. It is built from the plan's own slots, since the CSR arrays are gone.

#include <ksparse/formats/formats.hpp>

namespace ksparse::detail {

/// The transpose as CSR, whose k-th value is in the slot `slots.members[k]` of the original.
template <class Device>
struct TransposedPattern {
  Groups<std::int64_t, Device> slots;
  Array<int, Device> columns;
};

/// Takes each slot's row and its column's position, which is `cols` if the slot is empty.
template <class Device>
KSPARSE_HAS_LAMBDA TransposedPattern<Device> transpose_slots(const SpaceOf<Device>& space,
                                                             const Array<int, Device>& rows,
                                                             const Array<int, Device>& columns,
                                                             const Array<int, Device>& column_positions,
                                                             int cols, std::int64_t entries) {
  const auto column_at =
      uninitialised<Array<int, Device>>("KokkosSparse::transpose::columns", space, column_positions.size());
  Kokkos::parallel_for(
      "KokkosSparse::transpose::invert_positions", range(space, column_at.size()),
      KOKKOS_LAMBDA(std::int64_t k) { column_at(column_positions(k)) = static_cast<int>(k); });
  Kokkos::parallel_for(
      "KokkosSparse::transpose::restore_columns", range(space, column_at.size() > 0 ? columns.size() : 0),
      KOKKOS_LAMBDA(std::int64_t k) { columns(k) = columns(k) < cols ? column_at(columns(k)) : cols; });
  const auto slots = group_by<std::int64_t>(space, columns, cols);
  Kokkos::parallel_for(
      "KokkosSparse::transpose::columns", range(space, entries),
      KOKKOS_LAMBDA(std::int64_t k) { columns(k) = rows(slots.members(k)); });
  space.fence();
  return {slots, columns};
}

/// In the format of the original, but without nodes.
template <class Value, class Device>
class Transpose {
  using Space = SpaceOf<Device>;

 public:
  Transpose(const Space&, const DiaMatrix<Value, Device>& original, int, int)
      : matrix_(original.transposed()) {}

  template <class Format>
  Transpose(const Space& space, const Format& original, int rows, int cols) {
    const auto count = static_cast<std::int64_t>(original.slots().size());
    const std::int64_t entries = original.summary().entries();
    const auto slot_rows =
        uninitialised<Array<int, Device>>("KokkosSparse::transpose::slot_rows", space, count);
    const auto slot_columns =
        filled<int, Device>("KokkosSparse::transpose::slot_columns", space, count, cols);
    original.list_slots(space, slot_rows.data(), slot_columns.data());
    const auto found =
        transpose_slots<Device>(space, slot_rows, slot_columns, original.column_positions, cols, entries);
    slots_ = found.slots;
    values_ = original.slots().data();
    pattern_ = {cols, rows, entries, Indices(slots_.starts.data()), Indices(found.columns.data())};
    const Inspection inspection =
        inspect_pattern("SpmvPlan", space, pattern_, make_inspection_tally<Device>(space));
    using General = std::conditional_t<is_portable<Device>, Format, SellProduct<Value, Device>>;
    if (original.summary().node_blocks > 0) {
      matrix_ = General(space, pattern_, inspection.longest_row);
    } else {
      matrix_ = Format(space, pattern_, inspection.longest_row);
    }
    refresh(space);
    space.fence();  // a product may start early, and read the matrix at once
    pattern_.columns = {};
  }

  /// Takes the original's values again.
  void refresh(const Space& space) {
    std::visit(
        [&](auto& format) {
          if constexpr (!std::is_same_v<decltype(format), DiaMatrix<Value, Device>&>)
            format.gather_values(space, pattern_, values_, slots_.members.data());
        },
        matrix_);
  }

  const PlanMatrix<Value, Device>& matrix() const { return matrix_; }
  std::size_t bytes() const {
    if (values_ == nullptr) return 0;
    return bytes_of(slots_.starts, slots_.members) +
           std::visit([](const auto& format) { return format.bytes(); }, matrix_);
  }

 private:
  PlanMatrix<Value, Device> matrix_;
  Groups<std::int64_t, Device> slots_;
  Pattern pattern_;                // without its columns, after set-up
  const Value* values_ = nullptr;  // the original's, unless they are shared
};

}  // namespace ksparse::detail
