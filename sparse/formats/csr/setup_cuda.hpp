#pragma once

// The passes that build CSR on CUDA. Several lanes share a row, so that its loads and stores are contiguous.

#include <ksparse/formats/csr/setup.hpp>

#ifdef KSPARSE_CUDA
namespace ksparse::detail {

template <class Step, bool Copies>
struct WarpTakeRows {
  static constexpr int resident_warps = Copies && sizeof(typename Step::Loaded) > 8 ? 32 : 40;
  static constexpr int batch = 4;    // entries in flight in each lane
  static constexpr int rounds = 16;  // these share one atomic addition

  Step step;
  Count* hash;
  int lanes_per_row;  // a power of two

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    const RowSplit& split = step.split;
    const int rank = lanes.lane & (lanes_per_row - 1);
    const unsigned group = (WarpLanes::all >> (lane_count - lanes_per_row)) << (lanes.lane - rank);
    const unsigned before = group & ((1U << lanes.lane) - 1);
    Count sum = 0;
    for (int round = 0; round < rounds; ++round) {
      const std::int64_t row =
          ((item * rounds + round) * lane_count + lanes.lane) >> (__ffs(lanes_per_row) - 1);
      const bool exists = row < split.a.rows;
      const int position = exists ? mapped(split.row_positions, row) : -1;
      const std::int64_t end = exists ? split.a.end(row) : 0;
      const std::int64_t begin = exists ? split.a.begin(row) : 0;
      bool knows_parts = false;
      RowParts parts{};
      std::int64_t first = 0;
      std::int64_t upper = 0;
      if constexpr (Copies) {
        knows_parts = step.columns == nullptr && step.parts != nullptr && end - begin <= RowParts::longest;
        if (exists && knows_parts) parts = step.parts[row];
        first = position < 0 ? 0 : step.offsets[position];
        upper = position < 0 ? 0 : step.offsets[split.last - position];
      }
      for (std::int64_t next = begin + rank; __any_sync(WarpLanes::all, next < end);
           next += batch * lanes_per_row) {
        int columns[batch];
        typename Step::Loaded values[batch] = {};
        RowSplit::Target targets[batch] = {};
#pragma unroll
        for (int b = 0; b < batch; ++b) {
          const std::int64_t k = next + b * lanes_per_row;
          columns[b] = k < end && position >= 0 && !knows_parts ? split.a.column(k) : -1;
          if constexpr (Copies) values[b] = k < end ? step.value(k) : values[b];
        }
#pragma unroll
        for (int b = 0; b < batch; ++b) {
          if (columns[b] >= 0) targets[b] = split.target(static_cast<int>(row), position, columns[b]);
          const int place = static_cast<int>(next - begin) + b * lanes_per_row;
          if (knows_parts && place < RowParts::longest)
            targets[b] = {0, (parts.first >> place & 1U) != 0, (parts.upper >> place & 1U) != 0};
        }
#pragma unroll
        for (int b = 0; b < batch; ++b) {
          const RowSplit::Target target = targets[b];
          const unsigned firsts = __ballot_sync(WarpLanes::all, target.is_first);
          const unsigned uppers = __ballot_sync(WarpLanes::all, target.is_upper);
          if constexpr (Copies) {
            const std::int64_t k = next + b * lanes_per_row;
            sum += k < end ? hash_of(values[b], k) : 0;
            if (target.is_first != target.is_upper)
              step.store(target.is_first ? first + __popc(firsts & before) : upper + __popc(uppers & before),
                         target.column, values[b]);
          }
          if (const auto place = next - begin - rank + b * lanes_per_row;
              Copies && place < RowParts::longest) {
            parts.first |= (firsts & group) >> (lanes.lane - rank) << place;
            parts.upper |= (uppers & group) >> (lanes.lane - rank) << place;
          }
          first += __popc(firsts & group);
          upper += __popc(uppers & group);
        }
      }
      if constexpr (Copies) {
        if (exists && rank == 0 && step.columns != nullptr && step.parts != nullptr) step.parts[row] = parts;
      } else {
        if (position >= 0 && rank == 0)
          step.record(position, static_cast<int>(first), static_cast<int>(upper));
      }
    }
    if (hash != nullptr) add_to(*hash, sum);
  }
};

template <class Step>
void launch_csr_setup(CudaSequence& sequence, const Step& step, Count* hash) {
  constexpr bool copies =
      !std::is_same_v<Step, CountEntries<int>> && !std::is_same_v<Step, CountEntries<std::int64_t>>;
  using Kernel = WarpTakeRows<Step, copies>;
  const Pattern& a = step.split.a;
  int lanes = 4;
  while (lanes < lane_count && std::int64_t{Kernel::batch} * lanes * a.rows < a.entries) lanes *= 2;
  sequence.launch(divide_up(std::int64_t{a.rows} * lanes, Kernel::rounds * lane_count),
                  Kernel{step, hash, lanes});
}

}  // namespace ksparse::detail
#endif
