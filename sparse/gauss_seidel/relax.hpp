#pragma once

// What a sweep does with a row's sum over one triangle. All vectors are in sweep order.

#include <ksparse/storage/slice_kernel.hpp>

namespace ksparse::detail {

/// out = keep old + scale inverse (in - sum - diagonal old), and saved = rhs - sum.
/// A null vector or diagonal is zero, and a null inverse is one. `out` may be `in` or `old`.
template <class Scalar, class Exact>
struct Relax {
  Scalar* out;
  const Scalar* in;
  const Scalar* old;
  RealOf<Scalar> keep;
  RealOf<Scalar> scale;
  const Exact* inverse;
  const Exact* diagonal = nullptr;
  Scalar* saved = nullptr;
  const Scalar* rhs = nullptr;
  std::int64_t stride = 0;  // from one vector to the next
  std::int64_t count = 0;

  /// The bytes that it moves for each row.
  double row_bytes(int block_size) const {
    const int vectors = 1 + (in != nullptr) + (old != nullptr) + (saved != nullptr ? 2 : 0);
    return static_cast<double>(vectors * count * sizeof(Scalar)) +
           ((inverse != nullptr) + (diagonal != nullptr)) * block_size * sizeof(Exact);
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void save(const Lanes& lanes, int rows, std::int64_t at,
                                        PerLane<Lanes, Scalar>& sum) const {
    if (saved == nullptr) return;
    const Scalar* given = rhs + at;
    Scalar* kept = saved + at;
    lanes.each(rows, [&](int lane) { kept[lane] = given[lane] - sum[lane]; });
  }

  template <int Width, class Lanes, class RowSums>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Lanes& lanes, const Visit& visit, RowSums row_sums) const {
    const int rows = visit.slice.lanes;
    const int first = visit.slice.first;
    const auto place = [&](int w) { return Width == 1 ? first : first + (visit.first_vector + w) * stride; };
    PerLane<Lanes, Scalar> factor;
    PerLane<Lanes, Scalar> rest;
    PerLane<Lanes, Scalar> before;
    const auto read = [&](int w) {
      if (w == 0) load(lanes, rows, inverse, first, factor, Scalar(1));
      load(lanes, rows, in, place(w), rest);
      load(lanes, rows, old, place(w), before);
    };
    RowSums::reads_early ? read(0) : row_sums.expect(inverse, first);
    KSPARSE_UNROLL
    for (int w = RowSums::reads_early ? 1 : 0; w < Width && visit.first_vector + w < count; ++w) {
      row_sums.expect(in, place(w));
      row_sums.expect(old, place(w));
    }
    PerLane<Lanes, Scalar> sums[Width];
    row_sums(sums);
    KSPARSE_UNROLL
    for (int w = 0; w < Width; ++w) {
      if (Width > 1 && visit.first_vector + w >= count) break;
      const std::int64_t at = place(w);
      auto& sum = sums[w];
      if (w > 0 || !RowSums::reads_early) read(w);
      if (const Exact* own = diagonal; own != nullptr) {
        lanes.each(rows, [&](int lane) { rest[lane] -= convert<Scalar>(own[first + lane]) * before[lane]; });
      }
      row_sums.settle(sum, [&, kept = keep, scaled = scale](int lane) {
        return Affine<Scalar>{kept * before[lane] + scaled * factor[lane] * rest[lane],
                              scaled * factor[lane]};
      });
      save(lanes, rows, at, sum);
      lanes.each(rows, [&, result = out + at, kept = keep, scaled = scale](int lane) {
        result[lane] = kept * before[lane] + scaled * factor[lane] * (rest[lane] - sum[lane]);
      });
    }
  }
};

/// The same with blocks for `inverse` and `diagonal`. A block's rows are in one lane of consecutive slices:
/// each leaves its remainder in `remainders`, and the last to be reached applies the inverse to them all.
template <class Scalar, class Exact>
struct RelaxBlocks : Relax<Scalar, Exact> {
  using OneShape = void;

  const Slice* slices;
  const int* rows;
  std::int64_t positions;
  int size;
  int last;  // the row of a block that is reached last
  Scalar* remainders;

  template <int Width, class Lanes, class RowSums>
  KOKKOS_FORCEINLINE_FUNCTION void apply(const Lanes& lanes, const Visit& visit, RowSums row_sums) const {
    PerLane<Lanes, Scalar> sums[Width];
    row_sums(sums);
    KSPARSE_UNROLL
    for (int w = 0; w < Width; ++w) {
      if (visit.first_vector + w < this->count)
        relax(lanes, visit, (visit.first_vector + w) * this->stride, sums[w]);
    }
  }

  template <class Lanes>
  KOKKOS_FUNCTION void relax(const Lanes& lanes, const Visit& visit, std::int64_t vector,
                             PerLane<Lanes, Scalar>& sum) const {
    const int blocks = visit.slice.lanes;
    const int first = visit.slice.first;
    const int within = rows[first] % size;
    const Slice* own = slices + visit.index - within;
    // result += sign * (the row of `matrix` at `position`) times the block's part of `vectors`
    const auto add_row = [&](PerLane<Lanes, Scalar>& result, RealOf<Scalar> sign, const Exact* matrix,
                             int position, const Scalar* vectors) {
      for (int e = 0; e < size; ++e) {
        const Exact* entries = matrix + e * positions + position;
        const Scalar* part = vectors + vector + own[e].first;
        lanes.each(blocks,
                   [&](int lane) { result[lane] += sign * convert<Scalar>(entries[lane]) * part[lane]; });
      }
    };
    PerLane<Lanes, Scalar> rest;
    load(lanes, blocks, this->in, vector + first, rest);
    if (this->diagonal != nullptr && this->old != nullptr)
      add_row(rest, -1, this->diagonal, first, this->old);
    this->save(lanes, blocks, vector + first, sum);
    Scalar* remainder = (this->inverse != nullptr ? remainders : this->out) + vector + first;
    lanes.each(blocks, [&](int lane) { remainder[lane] = rest[lane] - sum[lane]; });
    for (int row = 0; row < size && within == last && this->inverse != nullptr; ++row) {
      const std::int64_t at = vector + own[row].first;
      PerLane<Lanes, Scalar> result;
      load(lanes, blocks, this->old, at, result);
      lanes.each(blocks, [&](int lane) { result[lane] *= this->keep; });
      add_row(result, this->scale, this->inverse, own[row].first, remainders);
      lanes.each(blocks, [&](int lane) { this->out[at + lane] = result[lane]; });
    }
  }
};

}  // namespace ksparse::detail
