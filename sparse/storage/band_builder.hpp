#pragma once

// Finds whether a matrix suits the band storage, and fills it.

#include <ksparse/storage/bands.hpp>
#include <ksparse/storage/distances.hpp>
#include <ksparse/storage/inspect.hpp>

#include <optional>

namespace ksparse::detail {

/// Whether each entry has its mirror image, to the bit. A 64-bit hash decides.
template <class Space, class Value>
bool has_symmetric_values(const Space& space, const Pattern& a, const Value* values) {
  Count balance = 0;
  Kokkos::parallel_reduce(
      "KokkosSparse::bands::check_symmetry", range(space, a.rows),
      [&](std::int64_t row, Count& total) {
        Count sum = 0;
        for (std::int64_t k = a.begin(row), end = a.end(row); k < end; ++k) {
          const std::int64_t column = a.columns[k];
          const Count place = lesser(row, column) << 32 | greater(row, column);
          Count hash = scramble(bits_of(real_part(values[k])), place);
          if (is_complex<Value>) hash += scramble(bits_of(imaginary_part(values[k])), ~place);
          sum += column == row ? 0 : column < row ? hash : -hash;
        }
        total += sum;
      },
      balance);
  return balance == 0;
}

/// The bands at these distances, if one triangle of them is clearly less than the matrix.
inline std::vector<Band> choose_bands(const Pattern& a, const std::vector<int>& distances) {
  const auto kept = static_cast<std::int64_t>(distances.size()) + 1;
  if (a.rows != a.cols || distances.empty() || 4 * kept * a.rows > 3 * a.entries) return {};
  std::vector<Band> bands{{0, 0}};
  for (const int distance : distances) {
    const std::int64_t start = bands.back().start + work_stride(a.rows);
    bands.insert(bands.begin(), {start - distance, -distance});
    bands.push_back({start, distance});
  }
  return bands;
}

/// Writes one slice's masks and values, and returns its entries below the diagonal. It fails on a duplicate,
/// and on an entry outside the bands.
template <class Value>
std::optional<int> fill_band_slice(const BandValues<Value> kept, const Pattern a, const Value* values,
                                   std::int64_t slice) {
  const Band* bands = kept.bands;
  const auto first = static_cast<int>(slice * lane_count);
  const int lanes = lesser(+lane_count, a.rows - first);
  for (int b = kept.count / 2; b < kept.count; ++b)
    std::fill_n(kept.values + bands[b].start + first, lanes, Value());
  Word masks[most_diagonals] = {};
  int below = 0;
  for (int lane = 0, row = first; lane < lanes; ++lane, ++row) {
    int b = 0;
    for (std::int64_t k = a.begin(row), end = a.end(row); k < end; ++k, ++b) {
      const int offset = a.column(k) - row;
      const auto is_found = [&] { return b < kept.count && bands[b].offset == offset; };
      if (!is_found())
        b = static_cast<int>(partition_point(kept.count, [&](auto c) { return bands[c].offset < offset; }));
      if (!is_found() || (masks[b] >> lane & 1U) != 0) return std::nullopt;
      masks[b] |= 1U << lane;
      if (offset >= 0) kept.values[bands[b].start + row] = values[k];
      below += offset < 0 ? 1 : 0;
    }
  }
  std::copy_n(masks, kept.count, kept.masks + slice * kept.count);
  return below;
}

/// The same for a whole symmetric matrix.
template <class Value, class Device>
std::optional<std::int64_t> fill_bands(const SpaceOf<Device>& space, const BandMatrix<Value, Device>& matrix,
                                       const Pattern& a, const Value* values) {
  Count failed = 0;
  std::int64_t below = 0;
  Kokkos::parallel_reduce(
      "KokkosSparse::bands::fill", range(space, matrix.slices()),
      [&](std::int64_t slice, std::int64_t& total) {
        const auto own = fill_band_slice(matrix.for_kernels(), a, values, slice);
        if (!own) keep_greatest(failed, 1);
        total += own.value_or(0);
      },
      below);
  return failed == 0 ? std::optional(below) : std::nullopt;
}

/// Empty if the matrix does not suit.
template <class Device, class Value>
BandMatrix<Value, Device> build_bands(const SpaceOf<Device>& space, const Pattern& a, const Value* values,
                                      std::int64_t longest_row) {
  BandMatrix<Value, Device> matrix{
      choose_bands(a, sample_distances<Device>(space, a, longest_row)), a.rows, {}, {}, {}};
  if (matrix.empty() || !has_symmetric_values(space, a, values)) return {};
  const auto count = static_cast<std::int64_t>(matrix.bands.size());
  matrix.masks = uninitialised<Array<Word, Device>>("KokkosSparse::bands::masks", matrix.slices() * count);
  matrix.values =
      uninitialised<Array<Value, Device>>("KokkosSparse::bands::values", matrix.bands.back().start + a.rows);
  const auto below = fill_bands(space, matrix, a, values);
  if (!below) return {};
  matrix.summary = {a.entries, 0, 0, 0, (count / 2 + 1) * a.rows - (a.entries - *below), *below};
  return matrix;
}

}  // namespace ksparse::detail
