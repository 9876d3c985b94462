#pragma once

// Whether a matrix's values are symmetric.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/formats/inspect.hpp>

namespace ksparse::detail {

/// Adds a hash for each entry below the diagonal, and subtracts that of its mirror image for each above it.
template <class Value>
struct WeighTriangles {
  static constexpr int resident_warps = 32;
  static constexpr int slices_in_item = 4;  // these share one atomic addition

  Pattern a;
  const Value* values;
  Count* balance;

  template <class Column>
  KOKKOS_FORCEINLINE_FUNCTION Count weigh_row(const Column* columns, std::int64_t row) const {
    const std::int64_t begin = a.begin(row);
    const std::int64_t end = a.end(row);
    if constexpr (in_host_pass) {
      prefetch_ahead(values + begin, static_cast<int>((end - begin) * sizeof(Value)));
      prefetch_ahead(columns + begin, static_cast<int>((end - begin) * sizeof(Column)));
    }
    Count sum = 0;
    KSPARSE_UNROLL_BY_8
    for (std::int64_t k = begin; k < end; ++k) {
      const std::int64_t column = columns[k];
      const Count place = lesser(row, column) << 32 | greater(row, column);
      Count hash = scramble(bits_of(real_part(values[k])), place);
      if (is_complex<Value>) hash += scramble(bits_of(imaginary_part(values[k])), ~place);
      sum += column == row ? 0 : column < row ? hash : -hash;
    }
    return sum;
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    PerLane<Lanes, Count> sums{};
    for (int slice = 0; slice < slices_in_item; ++slice) {
      const std::int64_t first = (item * slices_in_item + slice) * lane_count;
      lanes.each_scalar(static_cast<int>(lesser<std::int64_t>(lane_count, a.rows - first)), [&](int lane) {
        a.columns.visit([&](const auto* columns) { sums[lane] += weigh_row(columns, first + lane); });
      });
    }
    const Count total = lanes.sum(sums);
    if (lanes.leads()) add_to(*balance, total);
  }
};

/// Whether each entry has its mirror image, to the bit. A 64-bit hash decides.
template <class Device, class Value>
bool has_symmetric_values(const SpaceOf<Device>& space, const Pattern& a, const Value* values,
                          const Array<Count, Device>& tally) {
  using Weigh = WeighTriangles<Value>;
  copy_to_device<Device>(space, tally.data(), std::vector<Count>{0});
  launch_on_lanes("KokkosSparse::inspect::check_symmetry", space,
                  divide_up(a.rows, Weigh::slices_in_item * lane_count), Weigh{a, values, tally.data()});
  return to_host(space, tally)[0] == 0;
}

}  // namespace ksparse::detail
