#pragma once

// Products and triangular solves in CSR on CUDA. A warp loads a chunk's entries in order, whatever their
// rows, and adds each row's products through shared memory. So loads are contiguous, and there is no padding.
//
// A solve is one launch, with no barrier between colours. A row publishes its new x in an array that starts
// out marked as unset, and a lane that holds an entry waits until that entry's x is there. Blocks draw their
// chunks from a counter, so all that a block waits for is under way, in whatever order the blocks start.

#include <ksparse/backend/cuda/published.hpp>
#include <ksparse/formats/csr/kernel.hpp>
#include <ksparse/formats/product.hpp>

#include <climits>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

template <bool Solves, class Stored, class Formula>
struct ChunkKernel {
  using Scalar = typename Formula::Scalar;
  static constexpr int batch = CudaConstants::entries_per_lane;
  static constexpr int capacity = batch * lane_count;
  static constexpr int warps = CudaConstants::warps_per_chunk_block;
  static constexpr int resident_warps = is_complex<Scalar> ? 16 : Formula::known > 0 ? 24 : Solves ? 32 : 40;

  CsrView<Stored> a;
  Operand<Scalar> x;
  Formula formula;
  const Chunk* chunks;
  int count;  // of chunks
  int vector;
  Part part;
  unsigned* tickets;  // counts the blocks of two solves, and starts again
  Scalar* published;  // two arrays, one for each of those; a solve marks the other one as unset

  /// A warp's products lie in shared memory with gaps, so that rows of equal length meet different banks.
  static constexpr int padded = capacity + capacity / 16;
  static __device__ __forceinline__ int place(int k) { return k + (k >> 4); }

  __device__ __forceinline__ void run(const WarpLanes& lanes, int index, int parity, Scalar* products) const {
    const Chunk start = chunks[lesser(index, count)];
    const Chunk end = chunks[lesser(index + 1, count)];
    const auto entries = static_cast<int>(end.slot - start.slot);
    const auto rows = static_cast<int>(end.row - start.row);
    // Each row gets an equal power of two of the lanes.
    const int shift = rows > 1 ? __clz(rows - 1) - 27 : 5;
    const int row = lanes.lane >> shift;
    const int rank = lanes.lane & ((1 << shift) - 1);
    const bool leads = row < rows && rank == 0;
    const auto position =
        static_cast<int>(part == Part::upper ? a.last - (start.row + row) : start.row + row);
    const int from = row < rows ? static_cast<int>(a.offsets[start.row + row] - start.slot) : 0;
    const int to = row < rows ? static_cast<int>(a.offsets[start.row + row + 1] - start.slot) : 0;

    Stored values[batch];
    int columns[batch];
    const auto load_entries = [&](int done) {
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        const int at = done + k * lane_count + lanes.lane;
        const bool present = at < entries && x.data != nullptr;
        columns[k] = present ? load_once(a.columns + start.slot + at) : -1;
        values[k] = present ? load_once(a.values + start.slot + at) : Stored();
      }
    };
    const auto multiply = [&](const Scalar* operand, bool waits) {
      Scalar loaded[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) loaded[k] = columns[k] >= 0 ? operand[columns[k]] : Scalar();
      // A published x is final, so only one that is unset needs to be read again.
      while (waits) {
        const int flip =
            part == Part::upper ? -1 : 0;  // the sweep reaches columns in the order of column ^ flip
        int latest = INT_MIN;
#pragma unroll
        for (int k = 0; k < batch; ++k)
          latest = is_unset(loaded[k]) ? greater(latest, columns[k] ^ flip) : latest;
        const int waiting = __popc(__ballot_sync(WarpLanes::all, latest != INT_MIN));
        if (waiting == 0) break;
        // A warp that is far ahead watches only the x that should come last. Otherwise such warps swamp the
        // L2 cache.
        if (waiting > CudaConstants::polling_lanes) {
          latest = lanes.greatest(latest);
          while (is_unset(poll(operand + (latest ^ flip)))) {
          }
        }
#pragma unroll
        for (int k = 0; k < batch; ++k) {
          if (is_unset(loaded[k])) loaded[k] = poll(operand + pinned(unsigned(columns[k])));
        }
      }
      Scalar sum{};
      if (rows <= 1) {
#pragma unroll
        for (int k = 0; k < batch; ++k) sum += convert<Scalar>(values[k]) * loaded[k];
        return sum;
      }
      lanes.sync();
#pragma unroll
      for (int k = 0; k < batch; ++k)
        products[place(k * lane_count + lanes.lane)] = convert<Scalar>(values[k]) * loaded[k];
      lanes.sync();
#pragma unroll 4
      for (int k = from + rank; k < to; k += 1 << shift) sum += products[place(k)];
      return sum;
    };

    load_entries(0);
    lanes.await_previous_kernel();
    const Formula own = formula.loaded(0);  // only a formula by blocks looks at the slice
    typename Formula::Inputs inputs{};
    if (leads) inputs = own.read(position, vector);
    if (Solves && leads) unset(published + (1 - parity) * std::int64_t{a.size} + position);
    Scalar* const solved = published + parity * std::int64_t{a.size};
    WarpLanes::Values<Scalar> known_sum{};
    WarpLanes::Values<Scalar> sum{};
#pragma unroll 1
    for (int done = 0;; load_entries(done)) {
      if constexpr (Formula::known > 0) known_sum.own += multiply(x.data, false);
      sum.own += multiply(Solves ? solved : x.vector(Formula::known + vector), Solves);
      if ((done += capacity) >= entries) break;
    }
    const Scalar known = Formula::known > 0 ? lanes.sum(known_sum, 1 << shift) : Scalar();
    const Scalar total = lanes.sum(sum, 1 << shift);
    DotTerms terms;
    if (leads) {
      if constexpr (Solves) publish(solved + position, own.affine(position, inputs, known).at(total));
      terms = own.write(position, vector, inputs, known, total);
    }
    if constexpr (Formula::dots > 0) {
#pragma unroll
      for (int d = 0; d < Formula::dots; ++d) {
        WarpLanes::Values<double> term{d == 0 ? terms.first : terms.second};
        const double dot = lanes.sum(term);
        if (lanes.leads()) own.partial.sums[d * own.partial.length + index] = dot;
      }
    }
  }
};

template <class Kernel, bool Solves>
__global__ __launch_bounds__(Kernel::warps* lane_count,
                             lesser(Kernel::resident_warps, most_resident_warps) /
                                 Kernel::warps) void run_on_chunks(const KSPARSE_IN_PLACE Kernel kernel) {
  using Scalar = typename Kernel::Scalar;
  __shared__ alignas(Scalar) char products[Kernel::warps][Kernel::padded * sizeof(Scalar)];
  __shared__ unsigned ticket;
  if constexpr (Solves) {
    if (threadIdx.x == 0) ticket = atomicInc(kernel.tickets, 2 * gridDim.x - 1);
    __syncthreads();
  }
  release_next_kernel();  // which may then draw its own tickets
  const int parity = Solves && ticket >= gridDim.x ? 1 : 0;
  const unsigned block = Solves ? ticket - parity * gridDim.x : blockIdx.x;
  const int warp = __shfl_sync(WarpLanes::all, threadIdx.x / lane_count, 0);
  kernel.run(WarpLanes{static_cast<int>(threadIdx.x % lane_count)},
             static_cast<int>(block) * Kernel::warps + warp, parity,
             reinterpret_cast<Scalar*>(products[warp]));
}

template <bool Solves, class Stored, class Device, class Scalar, class Formula>
void launch_chunks(CudaSequence& sequence, const CsrMatrix<Stored, Device>& a, Part part,
                   const Operand<Scalar>& x, const Formula& formula, RequireIeeeArithmetic<Formula> = {}) {
  const Chunks<Device>& chunks = a.chunks();
  using Kernel = ChunkKernel<Solves, Stored, Formula>;
  const bool is_upper = part == Part::upper;
  Kernel kernel{a.view(),
                x,
                formula,
                chunks.starts.data() + (is_upper ? chunks.first : 0),
                is_upper ? chunks.upper : chunks.first,
                0,
                part,
                nullptr,
                nullptr};
  if (Solves) std::tie(kernel.tickets, kernel.published) = a.template exchange<Scalar>();
  for (; kernel.count > 0 && kernel.vector < x.count - Formula::known; ++kernel.vector)
    sequence.launch_blocks<run_on_chunks<Kernel, Solves>>(chunks.warps() / Kernel::warps, Kernel::warps,
                                                          kernel);
}

/// A formula by blocks needs each lane to take its rows in turn, as the plain kernel has them do.
template <class Stored, class Device, class Scalar, class Formula,
          std::enable_if_t<!Formula::by_blocks, int> = 0>
void launch_pass(CudaSequence& sequence, const CsrMatrix<Stored, Device>& a, const Schedule<Device>&,
                 Pass pass, const Operand<Scalar>& x, const Formula& formula) {
  if constexpr (!std::is_same_v<Formula, Product<Scalar>>) {
    if (pass.in_order) return launch_chunks<true>(sequence, a, pass.part, x, formula);
  }
  if constexpr (Formula::dots == 0) launch_chunks<false>(sequence, a, pass.part, x, formula);
}

}  // namespace ksparse::detail
#endif
