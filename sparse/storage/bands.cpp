#include <ksparse/storage/bands.hpp>
#include <ksparse/storage/simd.hpp>

#ifndef __CUDA_ARCH__
namespace ksparse::detail {
namespace {

/// Prefetchers follow only so many streams, so a run is passed over once for each group of bands.
constexpr int largest_group = 9;

/// sums += some bands of 32 rows, which all lie inside the matrix.
template <class Stored, class Real>
void add_in_registers(const Band* bands, int count, const Stored* values, const Real* x, Sums<Real>& result) {
  using Values = typename Register<Real>::Values;
  constexpr std::ptrdiff_t size = register_bytes / sizeof(Real);
  constexpr int registers = lane_count / size;
  Values sums[registers];
  each_register<Real>([&](auto r) { sums[r] = load_register<Real>(result.lane + r * size); });
  for (int b = 0; b < count; ++b) {
    const Stored* band = values + bands[b].start;
    const Real* own = x + bands[b].offset;
    for (std::size_t at = 0; at < lane_count; at += 64 / sizeof(Stored))
      __builtin_prefetch(band + lane_count + at);
    each_register<Real>([&](auto r) {
      sums[r] += load_register<Real>(band + r * size) * load_register<Real>(own + r * size);
    });
  }
  each_register<Real>([&](auto r) { store_register(result.lane + r * size, sums[r]); });
}

/// sums += one band of the rows from `first`, in those lanes that lie inside the matrix and that it `has`.
template <class Stored, class Scalar, class Has>
void add_by_lane(const BandValues<Stored>& a, Band band, std::int64_t first, const Scalar* x,
                 Sums<Scalar>& sums, Has has) {
  const auto begin = static_cast<int>(greater<std::int64_t>(0, -first - band.offset));
  const auto end =
      static_cast<int>(lesser<std::int64_t>(lane_count, a.rows - first - greater(band.offset, 0)));
  for (int lane = begin; lane < end; ++lane) {
    if (has(lane))
      sums[lane] += convert<Scalar>(a.values[band.start + first + lane]) * x[first + band.offset + lane];
  }
}

}  // namespace

/// Padding is multiplied too, which spares the masks. Should it meet an Inf or a NaN, the slice is redone.
template <class Stored, class Scalar>
void band_row_sums(const BandValues<Stored>& a, int first_slice, int slices, const Scalar* x,
                   Sums<Scalar>* sums) {
  std::fill_n(sums, slices, Sums<Scalar>{});
  const auto group = static_cast<int>(divide_up(a.count, divide_up(a.count, largest_group)));
  for (int done = 0; done < a.count; done += group) {
    // From the diagonal outwards, so that each group has bands from memory and bands from a cache.
    Band bands[largest_group];
    const int count = lesser(group, a.count - done);
    for (int b = 0, k = done; b < count; ++b, ++k)
      bands[b] = a.bands[a.count / 2 + (k % 2 == 0 ? k : -k - 1) / 2];
    const int reach = std::abs(bands[count - 1].offset);
    for (int s = 0; s < slices; ++s) {
      const std::int64_t first = std::int64_t{first_slice + s} * lane_count;
      if constexpr (!is_complex<Scalar>) {
        if (first >= reach && first + lane_count + reach <= a.rows) {
          add_in_registers(bands, count, a.values + first, x + first, sums[s]);
          continue;
        }
      }
      for (int b = 0; b < count; ++b) add_by_lane(a, bands[b], first, x, sums[s], [](int) { return true; });
    }
  }
  for (std::int64_t s = 0, slice = first_slice; s < slices; ++s, ++slice) {
    if (!has_nan<Scalar>(sums[s])) continue;
    sums[s] = {};
    for (int b = 0; b < a.count; ++b) {
      const Word mask = a.masks[slice * a.count + b];
      add_by_lane(a, a.bands[b], slice * lane_count, x, sums[s],
                  [mask](int lane) { return (mask >> lane & 1U) != 0; });
    }
  }
}

#define KSPARSE_BAND_SUMS(Stored, Scalar) \
  template void band_row_sums(const BandValues<Stored>&, int, int, const Scalar*, Sums<Scalar>*);
KSPARSE_FOR_SCALARS(KSPARSE_BAND_SUMS)

}  // namespace ksparse::detail
#endif
