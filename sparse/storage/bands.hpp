#pragma once

// A CPU's storage for products with a symmetric matrix that lies on few diagonals. It keeps one triangle,
// diagonal by diagonal. A row finds its lower entries where earlier rows have just read them, in a cache.

#include <ksparse/storage/product.hpp>

namespace ksparse::detail {

/// a(row, row + offset) is in the slot start + row, which holds zero if there is no such entry.
struct Band {
  std::int64_t start;
  int offset;
};

/// What kernels need of a BandMatrix.
template <class Stored>
struct BandValues {
  const Band* bands;  // by rising offset; a band and its mirror image share their slots
  int count;
  int rows;
  Word* masks;  // [slice * count + band]: the lanes that have an entry
  Stored* values;
};

/// A thread holds the sums of at most this many slices, counted once for each vector that it takes at a time.
inline constexpr int longest_band_run = 128;

/// The product for a run of slices. Compiled like simd_row_sums.
template <class Stored, class Scalar>
void band_product(const BandValues<Stored>& a, int first_slice, int slices, const Operand<Scalar>& x,
                  const ProductUpdate<Scalar>& update);

template <class Stored, class Device>
struct BandMatrix {
  std::vector<Band> bands;
  int rows = 0;
  Array<Word, Device> masks;
  Array<Stored, Device> values;
  StorageSummary summary;

  bool empty() const { return bands.empty(); }
  int slices() const { return static_cast<int>(divide_up(rows, lane_count)); }
  std::size_t bytes() const { return bytes_of(masks, values); }
  BandValues<Stored> for_kernels() const {
    return {bands.data(), static_cast<int>(bands.size()), rows, masks.data(), values.data()};
  }

  /// One pass over the matrix for `count` vectors, without the vectors' own traffic.
  Work work(std::int64_t count) const {
    return {static_cast<double>(bytes_of(values)),
            (is_complex<Stored> ? 8.0 : 2.0) * static_cast<double>(summary.entries() * count)};
  }
};

/// Adds a product to a sequence.
template <class Sequence, class Stored, class Device, class Scalar>
void launch_bands(Sequence& sequence, const BandMatrix<Stored, Device>& a, const Operand<Scalar>& x,
                  const ProductUpdate<Scalar>& update, int threads) {
  const int run = std::clamp(a.slices() / (4 * threads), 1, longest_band_run);  // which changes no result
  const auto kernel = [&](const SimdLanes&, std::int64_t item) {
    const auto first = static_cast<int>(item * run);
    band_product(a.for_kernels(), first, lesser(run, a.slices() - first), x, update);
  };
  sequence.launch(divide_up(a.slices(), run), kernel, 1);
}

}  // namespace ksparse::detail
