#pragma once

// Products on the caller's CSR arrays as they stand.
//
// The entries are cut into chunks. A chunk that lies within one row is summed ahead, so that a long row is
// shared among threads and its sum still has a fixed order.

#include <ksparse/spmv/operands.hpp>
#include <ksparse/storage/csr.hpp>
#include <ksparse/support/lanes.hpp>
#include <ksparse/support/sort.hpp>

namespace ksparse::detail {

inline constexpr std::int64_t chunk_length = 1024;

template <class Arrays, class Scalar>
struct CsrProduct {
  Arrays a;
  Operands<Scalar> operands;
  Scalar* chunk_sums;  // [chunk * vectors + vector]

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t offset(std::int64_t row) const { return a.row_offsets[row]; }
  KOKKOS_FORCEINLINE_FUNCTION std::int64_t row_of(std::int64_t k) const {
    return partition_point(a.rows, [&](std::int64_t row) { return offset(row + 1) <= k; });
  }
  KOKKOS_FORCEINLINE_FUNCTION Scalar value(std::int64_t k) const {
    const auto given = convert<Scalar>(a.values[k]);
    return is_complex<Scalar> && is_conjugated(operands.mode) ? conjugate(given) : given;
  }
  KOKKOS_FORCEINLINE_FUNCTION Scalar term(std::int64_t k, std::int64_t j) const {
    return value(k) * operands.x(a.columns[k], j);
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
                            [&](std::int64_t c) { return chunk_sums[c * operands.y.count + j]; }) +
           sum_terms(lanes, last * chunk_length, end, j);
  }

  KOKKOS_FORCEINLINE_FUNCTION void finish(std::int64_t row, std::int64_t j, const Scalar& sum) const {
    Scalar& y = operands.y(row, j);
    y = operands.beta == Scalar() ? operands.alpha * sum : operands.alpha * sum + operands.beta * y;
  }
};

/// Sums the chunks that lie within one row. An item looks at 32 chunks, far apart so that a long row is
/// shared.
template <class Arrays, class Scalar>
struct SumChunks : CsrProduct<Arrays, Scalar> {
  std::int64_t items;

  template <class Lanes>
  KOKKOS_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    PerLane<Lanes, bool> inside;
    lanes.in_turn(lane_count, [&](int lane) {
      const std::int64_t begin = (lane * items + item) * chunk_length;
      const std::int64_t row = this->row_of(begin);
      inside[lane] = row < this->a.rows && this->offset(row + 1) >= begin + chunk_length;
    });
    for (int lane = 0; lane < lane_count; ++lane) {
      const std::int64_t chunk = lane * items + item;
      for (std::int64_t j = 0; lanes.read(inside, lane) && j < this->operands.y.count; ++j) {
        const Scalar sum = this->sum_terms(lanes, chunk * chunk_length, (chunk + 1) * chunk_length, j);
        if (lanes.leads()) this->chunk_sums[chunk * this->operands.y.count + j] = sum;
      }
    }
  }
};

template <class Arrays, class Scalar>
struct SumRows : CsrProduct<Arrays, Scalar> {
  static constexpr int resident_warps = sizeof(Scalar) > 8 ? 32 : 48;
  int lanes_per_row;  // a power of two

  KOKKOS_FUNCTION int rows_per_item() const {
    return is_gpu<typename Arrays::Device> ? lane_count / lanes_per_row : 64;
  }

  KOKKOS_FUNCTION void operator()(const SimdLanes& lanes, std::int64_t item) const {
    const SumRows own = *this;  // in registers, whatever the stores may alias
    const std::int64_t first = item * rows_per_item();
    const std::int64_t last = lesser(own.a.rows, first + rows_per_item());
    for (std::int64_t j = 0; j < own.operands.y.count; ++j) {
      for (std::int64_t row = first; row < last; ++row) {
        std::int64_t k = own.offset(row);
        const std::int64_t end = own.offset(row + 1);
        if (end - k >= chunk_length) {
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

#ifdef KOKKOS_ENABLE_CUDA
  __device__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    constexpr int batch = 4;
    const int shift = __ffs(lanes_per_row) - 1;
    const std::int64_t row = (item * lane_count + lanes.lane) >> shift;
    const int rank = lanes.lane & (lanes_per_row - 1);
    const bool present = row < this->a.rows;
    const std::int64_t begin = present ? this->offset(row) : 0;
    const std::int64_t end = present ? this->offset(row + 1) : 0;
    const bool is_long = end - begin > 32 * lanes_per_row;
    const unsigned long_rows = __ballot_sync(WarpLanes::all, is_long && rank == 0);
    // Only long rows use the chunks' sums, and the kernel before this one writes nothing else.
    if (long_rows != 0 || item == 0) lanes.await_earlier_kernels();
    for (std::int64_t j = 0; j < this->operands.y.count; ++j) {
      WarpLanes::Values<Scalar> part{};
      const int length = is_long ? 0 : static_cast<int>(end - begin);
#pragma unroll 1
      for (int start = rank; start < length; start += batch * lanes_per_row) {
        Scalar values[batch];
        typename Arrays::Ordinal columns[batch];
#pragma unroll
        for (int b = 0, k = start; b < batch; ++b, k += lanes_per_row) {
          columns[b] = k < length ? this->a.columns[begin + k] : -1;
          values[b] = k < length ? this->value(begin + k) : Scalar();
        }
#pragma unroll
        for (int b = 0; b < batch; ++b)
          part.own += values[b] * (columns[b] >= 0 ? this->operands.x(columns[b], j) : Scalar());
      }
      Scalar sum = lanes.sum(part, lanes_per_row);
      for (unsigned left = long_rows; left != 0; left &= left - 1) {
        const int owner = __ffs(left) - 1;
        const Scalar total = this->sum_long_row(lanes, __shfl_sync(WarpLanes::all, begin, owner),
                                                __shfl_sync(WarpLanes::all, end, owner), j);
        if (lanes.lane == owner) sum = total;
      }
      if (present && rank == 0) this->finish(row, j, sum);
    }
  }
#endif
};

/// y += alpha op(A)^T x, by atomic additions from runs of entries.
template <class Arrays, class Scalar>
struct ScatterRows : CsrProduct<Arrays, Scalar> {
  static constexpr std::int64_t run = is_gpu<typename Arrays::Device> ? 8 : 4096;

  KOKKOS_FUNCTION void operator()(std::int64_t item) const {
    const Operands<Scalar>& given = this->operands;
    std::int64_t k = item * run;
    const std::int64_t end = lesser(this->offset(this->a.rows), k + run);
    for (std::int64_t row = this->row_of(k); k < end; ++row) {
      for (const std::int64_t stop = lesser(end, this->offset(row + 1)); k < stop; ++k) {
        for (std::int64_t j = 0; j < given.y.count; ++j) {
          const Scalar term = given.alpha * this->value(k) * given.x(row, j);
          auto* parts = reinterpret_cast<RealOf<Scalar>*>(&given.y(this->a.columns[k], j));
          Kokkos::atomic_add(parts, real_part(term));
          if (is_complex<Scalar>) Kokkos::atomic_add(parts + 1, imaginary_part(term));
        }
      }
    }
  }
};

}  // namespace ksparse::detail
