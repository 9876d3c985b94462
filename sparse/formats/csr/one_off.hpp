#pragma once

// Products on the caller's CSR arrays as they stand.
//
// The entries are cut into chunks. A chunk that lies within one row is summed ahead, so that a long row is
// shared among threads and its sum still has a fixed order.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/formats/product.hpp>
#include <ksparse/support/csr_arrays.hpp>

namespace ksparse::detail {

inline constexpr std::int64_t chunk_length = 1024;

/// Plain Kokkos has no memory for the chunks' sums that it could free without waiting for the device.
template <class Device>
inline constexpr bool sums_chunks = !is_portable<Device>;

template <class Arrays, class Scalar>
struct OneOffProduct {
  Arrays a;
  Vectors<const Scalar> x;
  Product<Scalar> formula;
  bool conjugates;     // the matrix
  Scalar* chunk_sums;  // [chunk * vectors + vector]

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(std::int64_t row) const { return a.row_offsets[row]; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of(std::int64_t k) const {
    return partition_point(a.rows, [&](std::int64_t row) { return offset(row + 1) <= k; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Scalar value(std::int64_t k) const {
    const auto given = convert<Scalar>(a.values[k]);
    return is_complex<Scalar> && conjugates ? conjugate(given) : given;
  }
  KOKKOS_FORCEINLINE_FUNCTION Scalar term(std::int64_t k, std::int64_t j) const {
    return value(k) * x(a.columns[k], j);
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION Scalar sum_terms(const Lanes& lanes, std::int64_t begin, std::int64_t end,
                                               std::int64_t j) const {
    return sum_over<Scalar>(lanes, begin, end, [&](std::int64_t k) { return term(k, j); });
  }

  /// A row's sum by all lanes: its head, its whole chunks and its tail.
  template <class Lanes>
  KOKKOS_FUNCTION Scalar sum_long_row(const Lanes& lanes, std::int64_t begin, std::int64_t end,
                                      std::int64_t j) const {
    const std::int64_t first = divide_up(begin, chunk_length);
    const std::int64_t last = end / chunk_length;
    if (first >= last) return sum_terms(lanes, begin, end, j);
    return sum_terms(lanes, begin, first * chunk_length, j) +
           sum_over<Scalar>(lanes, first, last,
                            [&](std::int64_t c) { return chunk_sums[c * formula.y.count + j]; }) +
           sum_terms(lanes, last * chunk_length, end, j);
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(std::int64_t row, std::int64_t j, const Scalar& sum) const {
    formula.write(row, j, {}, {}, sum);
  }
};

/// Sums the chunks that lie within one row. An item looks at 32 chunks, far apart so that a long row is
/// shared.
template <class Arrays, class Scalar>
struct SumChunks : OneOffProduct<Arrays, Scalar> {
  std::int64_t items;

  template <class Lanes>
  KOKKOS_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    PerLane<Lanes, bool> inside;
    lanes.each_scalar(lane_count, [&](int lane) {
      const std::int64_t begin = (lane * items + item) * chunk_length;
      const std::int64_t row = this->row_of(begin);
      inside[lane] = row < this->a.rows && this->offset(row + 1) >= begin + chunk_length;
    });
    for (int lane = 0; lane < lane_count; ++lane) {
      const std::int64_t chunk = lane * items + item;
      for (std::int64_t j = 0; lanes.read(inside, lane) && j < this->formula.y.count; ++j) {
        const Scalar sum = this->sum_terms(lanes, chunk * chunk_length, (chunk + 1) * chunk_length, j);
        if (lanes.leads()) this->chunk_sums[chunk * this->formula.y.count + j] = sum;
      }
    }
  }
};

template <class Arrays, class Scalar>
struct SumRows : OneOffProduct<Arrays, Scalar> {
  static constexpr int rows_per_item = is_host<typename Arrays::Device> ? 64 : 1;

  template <class Lanes>
  KOKKOS_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const SumRows own = *this;  // in registers, whatever the stores may alias
    const std::int64_t first = item * rows_per_item;
    const std::int64_t last = lesser(own.a.rows, first + rows_per_item);
    for (std::int64_t j = 0; j < own.formula.y.count; ++j) {
      for (std::int64_t row = first; row < last; ++row) {
        std::int64_t k = own.offset(row);
        const std::int64_t end = own.offset(row + 1);
        if (sums_chunks<typename Arrays::Device> && end - k >= chunk_length) {
          own.finish(row, j, this->sum_long_row(lanes, k, end, j));
          continue;
        }
        Scalar even = Scalar();
        Scalar odd = Scalar();
        for (; k + 1 < end; k += 2) {
          even += own.term(k, j);
          odd += own.term(k + 1, j);
        }
        own.finish(row, j, (k < end ? even + own.term(k, j) : even) + odd);
      }
    }
  }
};

template <class Sequence, class Arrays, class Scalar>
void launch_row_sums(Sequence& sequence, const OneOffProduct<Arrays, Scalar>& product) {
  sequence.launch(divide_up(product.a.rows, SumRows<Arrays, Scalar>::rows_per_item),
                  SumRows<Arrays, Scalar>{product});
}

/// y += alpha op(A)^T x, by atomic additions from runs of entries.
template <class Arrays, class Scalar>
struct ScatterRows : OneOffProduct<Arrays, Scalar> {
  static constexpr std::int64_t run = Constants<typename Arrays::Device>::entries_per_scatter;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Product<Scalar>& given = this->formula;
    std::int64_t k = item * run;
    const std::int64_t end = lesser(this->offset(this->a.rows), k + run);
    for (std::int64_t row = this->row_of(k); k < end; ++row) {
      for (const std::int64_t stop = lesser(end, this->offset(row + 1)); k < stop; ++k) {
        for (std::int64_t j = 0; j < given.y.count; ++j) {
          const Scalar term = given.alpha * this->value(k) * this->x(row, j);
          auto* parts = reinterpret_cast<RealOf<Scalar>*>(&given.y(this->a.columns[k], j));
          Kokkos::atomic_add(parts, real_part(term));
          if (is_complex<Scalar>) Kokkos::atomic_add(parts + 1, imaginary_part(term));
        }
      }
    }
  }
};

}  // namespace ksparse::detail
