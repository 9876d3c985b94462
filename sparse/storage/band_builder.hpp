#pragma once

// Finds whether a matrix suits the band storage, and fills it.

#include <ksparse/storage/bands.hpp>
#include <ksparse/storage/distances.hpp>
#include <ksparse/storage/inspect.hpp>
#include <ksparse/support/sequence.hpp>
#include <ksparse/support/vectors.hpp>

#include <climits>
#include <optional>

namespace ksparse::detail {

/// Adds a hash for each entry below the diagonal, and subtracts that of its mirror image for each above it.
template <class Value>
struct WeighTriangles {
  static constexpr int resident_warps = 32;
  static constexpr int slices_in_item = 4;  // which share one atomic addition

  Pattern a;
  const Value* values;
  Count* balance;

  KOKKOS_FORCEINLINE_FUNCTION Count weigh_row(std::int64_t row) const {
    Count sum = 0;
    KSPARSE_UNROLL_BY_8
    for (std::int64_t k = a.begin(row), end = a.end(row); k < end; ++k) {
      const std::int64_t column = a.columns[k];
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
      lanes.in_turn(static_cast<int>(lesser<std::int64_t>(lane_count, a.rows - first)),
                    [&](int lane) { sums[lane] += weigh_row(first + lane); });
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
  launch_on_lanes("KokkosSparse::bands::check_symmetry", space,
                  divide_up(a.rows, Weigh::slices_in_item * lane_count), Weigh{a, values, tally.data()});
  return to_host(space, tally)[0] == 0;
}

/// The bands at these distances, if one triangle of them is clearly less than the matrix.
inline std::vector<Band> choose_bands(const Pattern& a, const std::vector<int>& distances) {
  const auto kept = static_cast<std::int64_t>(distances.size()) + 1;
  if (a.rows != a.cols || distances.empty() || 4 * kept * a.rows > 3 * a.entries) return {};
  std::vector<Band> bands{{0, 0}};
  for (const int distance : distances) {
    const std::int64_t start = bands.back().start + work_stride(a.rows);
    bands.push_back({start - distance, -distance});
    bands.push_back({start, distance});
  }
  return bands;
}

/// Copies the upper triangle of a symmetric matrix. A duplicate, or an entry off the bands, is a misfit.
template <class Value>
struct FillBands {
  enum { misfit, above };
  static constexpr int resident_warps = 32;
  static constexpr int slices_in_item = 4;  // which share one atomic addition
  static constexpr int most_kept = most_diagonals / 2 + 1;
  static_assert(most_kept <= 64, "a row notes its bands in one word");

  Pattern a;
  const Value* values;
  Value* stored;
  std::int64_t stride;
  Count* tally;
  int kept;
  int offsets[most_kept + 1];  // rising from 0, with a guard at the end

  /// Returns the row's entries above the diagonal. `Batch` of its entries are in flight.
  template <int Batch>
  KOKKOS_FORCEINLINE_FUNCTION int fill_row(int row) const {
    const Pattern given = a;  // in registers, whatever the stores may alias
    Count seen = 0;
    int count = 0;
    int b = 0;
    bool fits = true;
    for (std::int64_t next = given.begin(row), end = given.end(row); next < end; next += Batch) {
      int found[Batch];
      Value loaded[Batch];
      for (int k = 0; k < Batch; ++k) found[k] = next + k < end ? given.column(next + k) - row : -1;
      for (int k = 0; k < Batch; ++k) loaded[k] = found[k] >= 0 ? values[next + k] : Value();
      KSPARSE_UNROLL
      for (int k = 0; k < Batch; ++k) {
        if (found[k] < 0) continue;
        if (offsets[b] > found[k]) b = 0;
        while (offsets[b] < found[k]) ++b;
        fits = fits && offsets[b] == found[k] && (seen >> b & 1U) == 0;
        if (!fits) continue;
        seen |= Count{1} << b;
        stored[b++ * stride + row] = as_entry<Value>(loaded[k]);
        count += found[k] > 0 ? 1 : 0;
      }
    }
    if (!fits) keep_greatest(tally[misfit], 1);
    for (; seen != ~Count{0} && (b = lowest_clear_bit(seen)) < kept; seen |= seen + 1)
      stored[b * stride + row] = padding<Value>();
    return count;
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    constexpr int batch = std::is_same_v<Lanes, SimdLanes> ? 1 : 8;
    PerLane<Lanes, int> counts{};
    for (int slice = 0; slice < slices_in_item; ++slice) {
      const std::int64_t first = (item * slices_in_item + slice) * lane_count;
      lanes.in_turn(static_cast<int>(lesser<std::int64_t>(lane_count, a.rows - first)),
                    [&](int lane) { counts[lane] += fill_row<batch>(static_cast<int>(first) + lane); });
      lanes.meet();
    }
    const int total = lanes.sum(counts);
    if (lanes.leads()) add_to(tally[above], total);
  }
};

/// Returns the entries above the diagonal, or nothing after a misfit.
template <class Value, class Device>
std::optional<std::int64_t> fill_bands(const SpaceOf<Device>& space, const BandMatrix<Value, Device>& matrix,
                                       const Pattern& a, const Value* values,
                                       const Array<Count, Device>& tally) {
  using Fill = FillBands<Value>;
  Fill fill{a, values, matrix.values.data(), work_stride(a.rows), tally.data(), 0, {}};
  for (const Band& band : matrix.bands) {
    if (band.offset >= 0) fill.offsets[fill.kept++] = band.offset;
  }
  fill.offsets[fill.kept] = INT_MAX;
  copy_to_device<Device>(space, tally.data(), std::vector<Count>{0, 0});
  launch_on_lanes("KokkosSparse::bands::fill", space, divide_up(a.rows, Fill::slices_in_item * lane_count),
                  fill);
  const auto found = to_host(space, tally);
  if (found[Fill::misfit] != 0) return std::nullopt;
  return static_cast<std::int64_t>(found[Fill::above]);
}

/// Empty if the matrix does not suit.
template <class Device, class Value>
BandMatrix<Value, Device> build_bands(const SpaceOf<Device>& space, const Pattern& a, const Value* values,
                                      std::int64_t longest_row, const Array<Count, Device>& tally) {
  BandMatrix<Value, Device> matrix{
      choose_bands(a, sample_distances<Device>(space, a, longest_row)), a.rows, {}, {}};
  if (matrix.empty() || !has_symmetric_values(space, a, values, tally)) return {};
  const auto count = static_cast<std::int64_t>(matrix.bands.size());
  matrix.values =
      uninitialised<Array<Value, Device>>("KokkosSparse::bands::values", matrix.bands.back().start + a.rows);
  const auto mirrored = fill_bands(space, matrix, a, values, tally);
  if (!mirrored) return {};
  matrix.summary = {a.entries, 0, 0, 0, (count / 2 + 1) * a.rows - (a.entries - *mirrored), *mirrored};
  return matrix;
}

}  // namespace ksparse::detail
