#pragma once

// The one-off product on CUDA, with as many lanes to a row as the mean length suits.

#include <ksparse/formats/csr/one_off.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

template <class Arrays, class Scalar>
struct WarpSumRows : OneOffProduct<Arrays, Scalar> {
  static constexpr int resident_warps = sizeof(Scalar) > 8 ? 32 : 48;
  int lanes_per_row;  // a power of two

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
    if (long_rows != 0 || item == 0) lanes.await_previous_kernel();
    for (std::int64_t j = 0; j < this->formula.y.count; ++j) {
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
          part.own += values[b] * (columns[b] >= 0 ? this->x(columns[b], j) : Scalar());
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
};

template <class Arrays, class Scalar>
void launch_row_sums(CudaSequence& sequence, const OneOffProduct<Arrays, Scalar>& product) {
  int lanes = 1;
  while (lanes < lane_count && CudaConstants::short_row * product.a.rows * lanes < product.a.entries)
    lanes *= 2;
  sequence.launch(divide_up(product.a.rows, lane_count / lanes), WarpSumRows<Arrays, Scalar>{product, lanes});
}

}  // namespace ksparse::detail
#endif
