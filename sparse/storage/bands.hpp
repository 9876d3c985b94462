#pragma once

// The storage for products with a symmetric matrix that lies on few diagonals. It keeps one triangle,
// diagonal by diagonal. A row finds its lower entries where earlier rows have just read them, in a cache.

#include <ksparse/storage/padding.hpp>
#include <ksparse/storage/sliced_pattern.hpp>
#include <ksparse/support/launch.hpp>

namespace ksparse::detail {

/// a(row, row + offset) is in the slot start + row, which holds padding if there is no such entry.
struct Band {
  std::int64_t start;
  int offset;
};

/// What kernels need of a BandMatrix.
template <class Stored>
struct BandValues {
  const Band* bands;  // the diagonal, then each mirror image and the band whose slots it shares, outwards
  int count;
  int rows;
  Stored* values;
};

template <class Stored, class Device>
struct BandMatrix {
  std::vector<Band> bands;
  int rows = 0;
  Array<Stored, Device> values;
  StorageSummary summary;

  bool empty() const { return bands.empty(); }
  int slices() const { return static_cast<int>(divide_up(rows, lane_count)); }
  std::size_t bytes() const { return bytes_of(values); }
  BandValues<Stored> for_kernels() const {
    return {bands.data(), static_cast<int>(bands.size()), rows, values.data()};
  }

  /// One pass over the matrix for `count` vectors, without the vectors' own traffic.
  Work work(std::int64_t count) const {
    return {static_cast<double>(bytes_of(values)),
            (is_complex<Stored> ? 8.0 : 2.0) * static_cast<double>(summary.entries() * count)};
  }
};

}  // namespace ksparse::detail
