#pragma once

// Products and triangular solves in CSR on CUDA. A warp loads a chunk's entries in order, whatever their
// rows, and adds each row's products through shared memory. So loads are contiguous, and there is no padding.
//
// A solve is one launch, with no barrier between colours. A row publishes its new x in an array that starts
// out marked as unset, and a lane that holds an entry waits until that entry's x is there. Blocks draw their
// chunks from a counter, so all that a block waits for is under way, in whatever order the blocks start.

#include <ksparse/formats/csr/kernel.hpp>
#include <ksparse/formats/product.hpp>

#include <climits>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

/// All bits set, which is a NaN. A result with those bits is published as another NaN.
template <class Real>
using BitsOf = std::conditional_t<sizeof(Real) == 8, long long, int>;

template <class Real>
__device__ __forceinline__ BitsOf<Real> bits_in(Real value) {
  BitsOf<Real> bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

template <class Scalar>
__device__ __forceinline__ bool is_unset(const Scalar& x) {
  return bits_in(real_part(x)) == -1 || bits_in(imaginary_part(x)) == -1;
}

template <class Scalar>
__device__ __forceinline__ void publish(Scalar* target, const Scalar& x) {
  auto* parts = reinterpret_cast<volatile BitsOf<RealOf<Scalar>>*>(target);
  const auto distinct = [](auto bits) { return bits == -1 ? -2 : bits; };
  parts[0] = distinct(bits_in(real_part(x)));
  if (is_complex<Scalar>) parts[1] = distinct(bits_in(imaginary_part(x)));
}

template <class Scalar>
__device__ __forceinline__ void unset(Scalar* target) {
  auto* parts = reinterpret_cast<BitsOf<RealOf<Scalar>>*>(target);
  parts[0] = parts[is_complex<Scalar> ? 1 : 0] = -1;
}

/// Bypasses the L1 cache.
template <class Scalar>
__device__ __forceinline__ Scalar poll(const Scalar* source) {
  const auto* parts = reinterpret_cast<const volatile RealOf<Scalar>*>(source);
  if constexpr (is_complex<Scalar>) {
    return {+parts[0], +parts[1]};
  } else {
    return *parts;
  }
}

template <int Batch, bool Solves, class Stored, class Formula>
struct ChunkKernel {
  using Scalar = typename Formula::Scalar;
  static constexpr int capacity = Batch * lane_count;
  static constexpr int warps = CudaConstants::warps_per_chunk_block;
  static constexpr int resident_warps = is_complex<Scalar> || Batch > 8 ? 16
                                        : Formula::known > 0            ? (Batch > 4 ? 24 : 32)
                                        : Batch > 4                     ? (Solves ? 32 : 40)
                                                                        : 48;

  CsrView<Stored> a;
  Operand<Scalar> x;
  Formula formula;
  const Chunk* chunks;
  int count;  // of chunks
  int vector;
  Part part;
  unsigned* tickets;  // counts the blocks of two solves, and starts again
  Scalar* published;  // two arrays, one for each of those; a solve marks the other one as unset
  int few = getenv("KS_FEW") ? atoi(getenv("KS_FEW")) : 8;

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

    Stored values[Batch];
    int columns[Batch];
    const auto load_entries = [&](int done) {
#pragma unroll
      for (int k = 0; k < Batch; ++k) {
        const int at = done + k * lane_count + lanes.lane;
        const bool present = at < entries && x.data != nullptr;
        columns[k] = present ? load_once(a.columns + start.slot + at) : -1;
        values[k] = present ? load_once(a.values + start.slot + at) : Stored();
      }
    };
    const auto multiply = [&](const Scalar* operand, bool waits) {
      Scalar loaded[Batch];
#pragma unroll
      for (int k = 0; k < Batch; ++k) loaded[k] = columns[k] >= 0 ? operand[columns[k]] : Scalar();
      // A published x is final, so only one that is unset needs to be read again.
      while (waits) {
        const int flip =
            part == Part::upper ? -1 : 0;  // the sweep reaches columns in the order of column ^ flip
        int latest = INT_MIN;
#pragma unroll
        for (int k = 0; k < Batch; ++k)
          latest = is_unset(loaded[k]) ? greater(latest, columns[k] ^ flip) : latest;
        const int waiting = __popc(__ballot_sync(WarpLanes::all, latest != INT_MIN));
        if (waiting == 0) break;
        // A warp that is far ahead watches only the x that should come last. Otherwise such warps swamp the
        // L2 cache.
        if (waiting > few) {
          latest = lanes.greatest(latest);
          while (is_unset(poll(operand + (latest ^ flip)))) {
          }
        }
#pragma unroll
        for (int k = 0; k < Batch; ++k) {
          if (is_unset(loaded[k])) loaded[k] = poll(operand + columns[k]);
        }
      }
      Scalar sum{};
      if (rows <= 1) {
#pragma unroll
        for (int k = 0; k < Batch; ++k) sum += convert<Scalar>(values[k]) * loaded[k];
        return sum;
      }
      lanes.sync();
#pragma unroll
      for (int k = 0; k < Batch; ++k)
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
  const auto launch = [&](auto batch) {
    using Kernel = ChunkKernel<decltype(batch)::value, Solves, Stored, Formula>;
    Kernel kernel{a.view(),
                  x,
                  formula,
                  chunks.starts.data() + (part == Part::upper ? chunks.first : 0),
                  part == Part::upper ? chunks.upper : chunks.first,
                  0,
                  part,
                  nullptr,
                  nullptr};
    if (Solves) std::tie(kernel.tickets, kernel.published) = a.template exchange<Scalar>();
    for (; kernel.count > 0 && kernel.vector < x.count - Formula::known; ++kernel.vector)
      sequence.launch_blocks<run_on_chunks<Kernel, Solves>>(chunks.warps() / Kernel::warps, Kernel::warps,
                                                            kernel);
  };
  if constexpr (!is_complex<Scalar> && Solves) {
    if (chunks.entries_per_lane == 12) return launch(Int<12>());
  }
  chunks.entries_per_lane == 4 ? launch(Int<4>()) : launch(Int<8>());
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
