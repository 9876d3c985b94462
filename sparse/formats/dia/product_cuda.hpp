#pragma once

// The product in DIA on CUDA: a thread for each row, and the diagonals as arguments. A diagonal follows its
// mirror image at once, so that whichever thread comes second finds the value in the L2 cache.

#include <ksparse/formats/dia/view.hpp>

#include <climits>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

/// `Batch` diagonals are in flight for each of `Width` vectors.
template <int Width, int Batch, class Stored, class Scalar>
struct WarpDiaProduct {
  static constexpr int resident_warps = 32;

  const Stored* values;
  Operand<Scalar> x;
  Product<Scalar> formula;
  int rows;
  int groups;  // of Width vectors
  int count;
  DiagonalRef
      diagonals[most_diagonals + Batch];  // those past `count` have no columns, so a batch may run over

  template <int Steps, bool Careful>
  __device__ __forceinline__ void add_diagonals(unsigned row, std::int64_t first_vector,
                                                WarpLanes::Values<Scalar> (&sums)[Width]) const {
    const int vectors =
        Width == 1 ? 1 : static_cast<int>(lesser<std::int64_t>(Width, x.count - first_vector));
    const Stored* own = pinned(values + row);
    const Scalar* first = pinned(x.vector(first_vector));
#pragma unroll
    for (int w = 0; w < Width; ++w) sums[w].own = Scalar();
#pragma unroll 1
    for (int next = 0; next < count; next += Steps) {
      Stored value[Steps];
      Scalar loaded[Steps][Width];
#pragma unroll
      for (int k = 0; k < Steps; ++k) {
        const DiagonalRef diagonal = diagonals[next + k];
        const unsigned column = row + diagonal.offset;
        const bool present = column < static_cast<unsigned>(rows);
        value[k] = present ? read_only(own + diagonal.start) : Stored();
#pragma unroll
        for (int w = 0; w < Width; ++w)
          loaded[k][w] = present && w < vectors ? (first + w * x.stride)[column] : Scalar();
      }
#pragma unroll
      for (int k = 0; k < Steps * Width; ++k) {
        if (!Careful || !is_padding(value[k / Width]))
          sums[k % Width].own += convert<Scalar>(value[k / Width]) * loaded[k / Width][k % Width];
      }
    }
  }

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    // A block's warps have neighbouring rows of the same vectors, and so share x.
    const std::int64_t block = item / warps_per_block;
    const std::int64_t slice = Width == 1 ? item : block / groups * warps_per_block + item % warps_per_block;
    const std::int64_t first_vector = Width == 1 ? 0 : block % groups * Width;
    if (slice * lane_count + lanes.lane >= rows) return;
    const int first = static_cast<int>(slice) * lane_count;
    lanes.await_previous_kernel();
    WarpLanes::Values<Scalar> sums[Width];
    add_diagonals<Batch, false>(first + lanes.lane, first_vector, sums);
    bool has_nan = false;
#pragma unroll
    for (int w = 0; w < Width; ++w) has_nan = has_nan || sums[w].own != sums[w].own;
    if (has_nan) add_diagonals<1, true>(first + lanes.lane, first_vector, sums);
#pragma unroll
    for (int w = 0; w < Width; ++w) {
      if (w == 0 || first_vector + w < x.count)
        formula.write(first + lanes.lane, first_vector + w, {}, {}, sums[w].own);
    }
  }
};

/// The shapes were measured on Hopper.
template <class Stored, class Scalar>
void launch_dia_product(CudaSequence& sequence, const DiaView<Stored>& a, const Operand<Scalar>& x,
                        const Product<Scalar>& formula) {
  const auto launch = [&](auto width, auto batch) {
    const auto groups = static_cast<int>(divide_up(x.count, width));
    WarpDiaProduct<decltype(width)::value, decltype(batch)::value, Stored, Scalar> kernel{
        a.values, x, formula, a.rows, groups, a.count, {}};
    std::fill_n(std::copy_n(a.diagonals, a.count, kernel.diagonals), +batch, DiagonalRef{0, INT_MAX});
    sequence.launch(divide_up(a.slices(), warps_per_block) * warps_per_block * groups, kernel);
  };
  constexpr int narrower = is_complex<Scalar> ? 3 : 1;
  x.count == 1 ? launch(Int<1>(), Int<9 / narrower>()) : launch(Int<4>(), Int<3 / narrower>());
}

}  // namespace ksparse::detail
#endif
