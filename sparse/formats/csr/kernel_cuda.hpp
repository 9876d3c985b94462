#pragma once

// Products and triangular solves in CSR on CUDA. A warp loads a chunk's entries in order, whatever their
// rows, and adds each row's products through shared memory. So loads are contiguous, and there is no padding.
//
// A solve is one launch, with no barrier between colours. A row publishes its new x in an array that starts
// out marked as unset, and a lane that holds an entry waits until that entry's x is there. Blocks draw their
// chunks from a counter, so all that a block waits for is under way, in whatever order the blocks start.
//
// With nodes, a lane holds whole blocks, and a node's rows are solved in turn by shuffles.

#include <ksparse/backend/cuda/published.hpp>
#include <ksparse/formats/csr/kernel.hpp>
#include <ksparse/formats/product.hpp>

#include <climits>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

template <bool Solves, int Size, class Stored, class Formula>
struct ChunkKernel {
  using Scalar = typename Formula::Scalar;
  static constexpr int batch = CudaConstants::entries_per_lane[Size - 1];
  static constexpr int capacity = batch * lane_count;
  static constexpr int warps = CudaConstants::warps_per_chunk_block;
  static constexpr int resident_warps = is_complex<Scalar> ? 16
                                                           : (Formula::known > 0 ? 24
                                                              : Solves           ? 32
                                                                                 : 40) -
                                                                 (Size > 1 ? 8 : 0);

  CsrView<Stored> a;
  Operand<Scalar> x;
  Formula formula;
  const Chunk* chunks;
  int count;  // of chunks
  int first_vector;
  int vectors;  // neighbouring blocks take the same chunks, each for one of them
  Part part;
  unsigned* tickets;  // counts the blocks of two solves, and starts again
  Scalar* published;  // two arrays, one for each of those; a solve marks the other one as unset

  /// A warp's products lie in shared memory with gaps, so that rows of equal length meet different banks.
  static constexpr int plane = capacity + capacity / 16 + (Size > 1 ? 1 : 0);
  static constexpr int padded = Size * plane;
  static __device__ __forceinline__ int place(int k) { return k + (k >> 4); }

  /// The entries that a lane holds. An absent one has the column -1.
  struct Entries {
    Stored values[batch][Size][Size];
    int columns[batch];
  };

  __device__ __forceinline__ void load(const WarpLanes& lanes, std::int64_t first, int left,
                                       Entries& own) const {
    const int* const columns = pinned(a.columns + first + lanes.lane);
    const Stored* const values = pinned(a.values + (Size == 1 ? first + lanes.lane : 0));
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      const int at = k * lane_count + lanes.lane;
      const bool present = at < left && x.data != nullptr;
      own.columns[k] = present ? load_once(columns + k * lane_count) * Size : -1;
#pragma unroll
      for (int e = 0; e < Size * Size; ++e) {
        const std::int64_t place =
            Size == 1 ? k * lane_count : a.template value_at<Size, true>(first + at, e % Size, e / Size);
        own.values[k][e % Size][e / Size] = present ? load_once(values + place) : Stored();
      }
    }
  }

  /// Of a row's offset. CUDA's devices are little-endian.
  __device__ __forceinline__ unsigned low_word(std::int64_t row) const {
    return static_cast<const unsigned*>(a.offsets.data)[a.offsets.wide ? 2 * row : row];
  }

  /// Reads again those of x that are unset, until none is. A published x is final.
  __device__ __forceinline__ void wait(const WarpLanes& lanes, const Scalar* operand,
                                       const int (&columns)[batch], Scalar (&loaded)[batch][Size]) const {
    const int flip = part == Part::upper ? -1 : 0;  // the sweep reaches columns in the order of column ^ flip
    for (;;) {
      int latest = INT_MIN;
#pragma unroll
      for (int e = 0; e < batch * Size; ++e)
        latest = is_unset(loaded[e / Size][e % Size]) ? greater(latest, (columns[e / Size] + e % Size) ^ flip)
                                                      : latest;
      const int waiting = __popc(__ballot_sync(WarpLanes::all, latest != INT_MIN));
      if (waiting == 0) return;
      // A warp that is far ahead watches only the x that should come last. Otherwise such warps swamp the
      // L2 cache.
      if (waiting > CudaConstants::polling_lanes) {
        latest = lanes.greatest(latest);
        while (is_unset(poll(operand + (latest ^ flip)))) {
        }
      }
#pragma unroll
      for (int e = 0; e < batch * Size; ++e) {
        Scalar& own = loaded[e / Size][e % Size];
        if (is_unset(own)) own = poll(operand + pinned(unsigned(columns[e / Size])) + e % Size);
      }
    }
  }

  __device__ __forceinline__ void run(const WarpLanes& lanes, int index, int vector, int parity,
                                      Scalar* products) const {
    // A warp goes from its chunk to the entries and then to x, and so that first load should not miss.
    if (threadIdx.x == 0)
      prefetch_line_to_l2(chunks +
                          lesser<std::int64_t>(std::int64_t{index} + CudaConstants::chunks_ahead, count));
    const Chunk start = chunks[lesser(index, count)];
    const Chunk end = chunks[lesser(index + 1, count)];
    const auto entries = static_cast<int>(end.slot - start.slot);
    Entries held;
    load(lanes, start.slot, entries, held);
    const int rows = static_cast<int>(end.row - start.row) * Size;
    // Each row gets an equal power of two of the lanes.
    const int shift = rows > 1 ? __clz(rows - 1) - 27 : 5;
    const int row = lanes.lane >> shift;
    const int rank = lanes.lane & ((1 << shift) - 1);
    const int turn = row % Size;  // in its node
    const std::int64_t node = start.row + row / Size;
    const bool leads = row < rows && rank == 0;
    const int way = part == Part::upper ? -1 : 1;
    const auto position =
        static_cast<int>(way < 0 ? (a.last - node) * Size + Size - 1 - turn : node * Size + turn);
    // The offsets' low words suffice. Nothing may use them before x is asked for, or that would wait for
    // them.
    const unsigned begin = row < rows ? low_word(node) : 0;
    const unsigned stop = row < rows ? low_word(node + 1) : 0;

    const auto multiply = [&](const Scalar* operand, bool waits) {
      Scalar loaded[batch][Size];
      operand = pinned(operand);
#pragma unroll
      for (int e = 0; e < batch * Size; ++e)
        loaded[e / Size][e % Size] =
            held.columns[e / Size] >= 0 ? (operand + held.columns[e / Size])[e % Size] : Scalar();
      if (waits) wait(lanes, operand, held.columns, loaded);
      const auto product = [&](int k, int r) {
        Scalar own = convert<Scalar>(held.values[k][r][0]) * loaded[k][0];
#pragma unroll
        for (int j = 1; j < Size; ++j) own += convert<Scalar>(held.values[k][r][j]) * loaded[k][j];
        return own;
      };
      Scalar sum{};
      if (Size == 1 && rows <= 1) {
#pragma unroll
        for (int k = 0; k < batch; ++k) sum += product(k, 0);
        return sum;
      }
      lanes.sync();
#pragma unroll
      for (int e = 0; e < batch * Size; ++e)
        products[e % Size * plane + place(e / Size * lane_count + lanes.lane)] = product(e / Size, e % Size);
      lanes.sync();
      const auto slot = static_cast<unsigned>(start.slot);
      const int from = row < rows ? static_cast<int>(pinned(begin) - slot) : 0;
      const int to = row < rows ? lesser(static_cast<int>(pinned(stop) - slot), +capacity) : 0;
#pragma unroll 4
      for (int k = from + rank; k < to; k += 1 << shift) sum += products[turn * plane + place(k)];
      return sum;
    };

    // A row's couplings to the earlier rows of its node.
    constexpr bool is_whole = std::is_same_v<Formula, Product<Scalar>>;
    const int earlier = !is_whole && leads && a.within != nullptr && x.data != nullptr ? turn : 0;
    [[maybe_unused]] Scalar couplings[Size];
#pragma unroll
    for (int j = 0; j + 1 < Size; ++j)
      couplings[j] = j < earlier
                         ? convert<Scalar>(load_once(a.within + a.template within_at<Size>(node, turn, j)))
                         : Scalar();
    const auto within_node = [&](const Scalar* operand) {
      Scalar sum{};
#pragma unroll
      for (int j = 0; j + 1 < Size; ++j)
        sum += j < earlier ? couplings[j] * operand[position - way * (turn - j)] : Scalar();
      return sum;
    };
    lanes.await_previous_kernel();
    const Formula own = formula.loaded(0);  // only a formula by blocks looks at the slice
    typename Formula::Inputs inputs{};
    if (leads) inputs = own.read(position, vector);
    const std::int64_t length = std::int64_t{a.size} * Size;
    if (Solves && leads) unset(published + (1 - parity) * length + position);
    Scalar* const solved = published + parity * length;
    WarpLanes::Values<Scalar> known_sum{};
    WarpLanes::Values<Scalar> sum{};
    if constexpr (Formula::known > 0) known_sum.own = within_node(x.data);
    if constexpr (!Solves) sum.own = within_node(x.vector(Formula::known + vector));
#pragma unroll 1
    for (int done = 0;; load(lanes, start.slot + done, entries - done, held)) {
      if constexpr (Formula::known > 0) known_sum.own += multiply(x.data, false);
      sum.own += multiply(Solves ? solved : x.vector(Formula::known + vector), Solves);
      if ((done += capacity) >= entries) break;
    }
    const Scalar known = Formula::known > 0 ? lanes.sum(known_sum, 1 << shift) : Scalar();
    Scalar total = lanes.sum(sum, 1 << shift);
    if constexpr (Solves) {
      decltype(own.affine(position, inputs, known)) affine{};
      if (leads) affine = own.affine(position, inputs, known);
#pragma unroll
      for (int j = 0; j + 1 < Size; ++j) {
        WarpLanes::Values<Scalar> found{affine.at(total)};
        const Scalar other = lanes.read(found, (row - turn + j) << shift);
        if (j < earlier) total += couplings[j] * other;
      }
      if (leads) publish(solved + position, affine.at(total));
    }
    DotTerms terms;
    if (leads) terms = own.write(position, vector, inputs, known, total);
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
  alignas(Scalar) __shared__ char products[Kernel::warps][Kernel::padded * sizeof(Scalar)];
  __shared__ unsigned ticket;
  if constexpr (Solves) {
    if (threadIdx.x == 0) ticket = atomicInc(kernel.tickets, 2 * gridDim.x - 1);
    __syncthreads();
  }
  release_next_kernel();  // which may then draw its own tickets
  const int parity = Solves && ticket >= gridDim.x ? 1 : 0;
  const unsigned block = Solves               ? ticket - parity * gridDim.x
                         : kernel.vectors > 1 ? blockIdx.x / kernel.vectors
                                              : blockIdx.x;
  const int vector =
      kernel.first_vector + (Solves ? 0 : static_cast<int>(blockIdx.x - block * kernel.vectors));
  const int warp = __shfl_sync(WarpLanes::all, threadIdx.x / lane_count, 0);
  kernel.run(WarpLanes{static_cast<int>(threadIdx.x % lane_count)},
             static_cast<int>(block) * Kernel::warps + warp, vector, parity,
             reinterpret_cast<Scalar*>(products[warp]));
}

template <bool Solves, class Stored, class Device, class Scalar, class Formula>
void launch_chunks(CudaSequence& sequence, const CsrMatrix<Stored, Device>& a, Part part,
                   const Operand<Scalar>& x, const Formula& formula, RequireIeeeArithmetic<Formula> = {}) {
  const Chunks<Device>& chunks = a.chunks();
  const bool is_upper = part == Part::upper;
  const auto vectors = static_cast<int>(x.count - Formula::known);
  with_node_size<takes_nodes<Stored, Device>>(a.view().node_size, [&](auto size) {
    using Kernel = ChunkKernel<Solves, decltype(size)::value, Stored, Formula>;
    Kernel kernel{a.view(),
                  x,
                  formula,
                  chunks.starts.data() + (is_upper ? chunks.first : 0),
                  is_upper ? chunks.upper : chunks.first,
                  0,
                  1,
                  part,
                  nullptr,
                  nullptr};
    if (Solves) std::tie(kernel.tickets, kernel.published) = a.template exchange<Scalar>();
    for (; kernel.count > 0 && kernel.first_vector < vectors; kernel.first_vector += kernel.vectors) {
      kernel.vectors = Solves ? 1 : lesser(vectors - kernel.first_vector, +vectors_at_once);
      sequence.launch_blocks<run_on_chunks<Kernel, Solves>>(chunks.warps() / Kernel::warps * kernel.vectors,
                                                            Kernel::warps, kernel);
    }
  });
}

/// It takes the new x from the published array, and never from `x`.
template <class Stored, class Device, class Scalar, class Formula>
void launch_solve(CudaSequence& sequence, const CsrMatrix<Stored, Device>& a, Part part,
                  const Operand<Scalar>& x, const Formula& formula) {
  launch_chunks<true>(sequence, a, part, x, formula);
}

/// A formula by blocks needs each lane to take its rows in turn, as the plain kernel has them do.
template <class Stored, class Device, class Scalar, class Formula,
          std::enable_if_t<!Formula::by_blocks, int> = 0>
void launch_pass(CudaSequence& sequence, const CsrMatrix<Stored, Device>& a, const Schedule<Device>&,
                 Pass pass, const Operand<Scalar>& x, const Formula& formula) {
  if constexpr (!std::is_same_v<Formula, Product<Scalar>>) {
    if (pass.in_order) return launch_solve(sequence, a, pass.part, x, formula);
  }
  if constexpr (Formula::dots == 0) launch_chunks<false>(sequence, a, pass.part, x, formula);
}

}  // namespace ksparse::detail
#endif
