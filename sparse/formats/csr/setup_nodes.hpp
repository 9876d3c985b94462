#pragma once

// The set-up of CSR whose entries are blocks. Each of the caller's blocks is given a slot once, so that new
// values need no look at the columns.

#include <ksparse/backend/lanes.hpp>
#include <ksparse/formats/csr/view.hpp>
#include <ksparse/formats/inspect.hpp>

namespace ksparse::detail {

/// Counts the blocks of each node's two triangles, or with `targets` places them.
struct SplitNodes {
  static constexpr int ghost = -1;  // a target below this is -2 - position, for a diagonal block

  Pattern blocks;
  const int* positions;      // null if the nodes stay in place
  const int* block_colours;  // then those of each 2^block_bits nodes
  int block_bits;
  std::int64_t last;
  int* offsets;
  int* columns = nullptr;
  int* targets = nullptr;

  KOKKOS_FORCEINLINE_FUNCTION std::int64_t rank_of(int node) const {
    return positions != nullptr ? positions[node]
                                : (std::int64_t{block_colours[node >> block_bits]} << 32) + node;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t node) const {
    const int position = mapped(positions, node);
    const std::int64_t rank = rank_of(static_cast<int>(node));
    int lower = targets != nullptr ? offsets[position] : 0;
    int upper = targets != nullptr ? offsets[last - position] : 0;
    KSPARSE_UNROLL_BY_4
    for (std::int64_t k = blocks.begin(node), end = blocks.end(node); k < end; ++k) {
      const int other = blocks.column(k);
      const std::int64_t side = other < blocks.rows ? rank_of(other) - rank : 0;
      if (targets != nullptr) {
        const int slot = side < 0 ? lower : upper;
        targets[k] = side != 0 ? slot : other == node ? -2 - position : ghost;
        if (side != 0) columns[slot] = mapped(positions, other);
      }
      lower += side < 0 ? 1 : 0;
      upper += side > 0 ? 1 : 0;
    }
    if (targets != nullptr) return;
    offsets[position] = lower;
    offsets[last - position] = upper;
  }
};

/// Copies the values, and adds their fingerprint to `hash` unless that is null.
template <int Size, class Stored, class Value>
struct CopyNodes {
  static constexpr int resident_warps = 48;

  Pattern a;
  const Value* given;
  const int* targets;  // null if the blocks keep their places
  CsrView<Stored> layout;
  Stored* values;
  Stored* within;
  Count* hash;
  int nodes_per_item;  // these share one atomic addition

  template <bool InPlanes>
  KOKKOS_FORCEINLINE_FUNCTION void store(int target, std::int64_t first_upper, int r, int j,
                                         Stored own) const {
    constexpr int back = Size - 1;
    if (target >= 0) {
      values[layout.template value_at<Size, InPlanes>(target, target < first_upper ? r : back - r, j)] = own;
    } else if (target != SplitNodes::ghost && j != r) {
      const int position = -2 - target;
      within[j < r ? layout.template within_at<Size>(position, r, j)
                   : layout.template within_at<Size>(layout.last - position, back - r, back - j)] = own;
    }
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const CopyNodes own = *this;  // a local copy, which the stores cannot alias
    const std::int64_t first_upper = layout.offsets[layout.size];
    const std::int64_t end = lesser<std::int64_t>((item + 1) * nodes_per_item, layout.size);
    Count sum = 0;
    for (std::int64_t node = item * nodes_per_item; node < end; ++node) {
      const std::int64_t begin = own.a.begin(node * Size);
      const auto length = static_cast<int>(own.a.length(node * Size));
      // A warp's lanes each take a column, so that their loads are contiguous. A CPU takes a block at a time.
      constexpr int width = Lanes::is_warp ? 1 : Size;
      int k = 0;
      if constexpr (Lanes::is_warp) k = lanes.lane;
      for (; k < length; k += Lanes::is_warp ? lane_count : Size) {
        const int target = mapped(own.targets, begin / (std::int64_t{Size} * Size) + k / Size);
        Value loaded[Size][width];
        for (int r = 0; r < Size; ++r) {
          for (int j = 0; j < width; ++j) {
            const std::int64_t at = begin + std::int64_t{r} * length + k + j;
            sum += hash_of(loaded[r][j] = own.given[at], at);
          }
        }
        for (int r = 0; r < Size; ++r) {
          for (int j = 0; j < width; ++j)
            own.store<Lanes::is_warp>(target, first_upper, r, Lanes::is_warp ? k % Size : j,
                                      convert<Stored>(loaded[r][j]));
        }
      }
    }
    lanes.sync();
    if (hash != nullptr) add_to(*hash, sum);
  }
};

}  // namespace ksparse::detail
