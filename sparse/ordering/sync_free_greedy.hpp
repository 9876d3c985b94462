#pragma once

// CUDA's greedy colouring, without barriers. Long rows go first, and then the others in a fixed pseudo-random
// order, all in one launch. Warps draw their ranks from a counter, and a vertex waits only for neighbours
// with earlier ranks, which are under way. So each edge is read about once, and the result does not depend on
// the threads.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/ordering/jones_plassmann.hpp>

namespace ksparse::detail {

/// A permutation of the numbers below a power of two, and its inverse.
class Shuffle {
 public:
  explicit Shuffle(int at_least) {
    int bits = 5;
    while (std::int64_t{1} << bits < at_least) ++bits;
    mask_ = (1U << bits) - 1;
    half_ = (bits + 1) / 2;
  }

  std::int64_t size() const { return std::int64_t{mask_} + 1; }
  KOKKOS_FORCEINLINE_FUNCTION unsigned rank_of(unsigned vertex) const {
    return fold(fold(vertex * first) * second);
  }
  KOKKOS_FORCEINLINE_FUNCTION unsigned vertex_at(unsigned rank) const {
    return fold(fold(rank) * second_inverse) * first_inverse & mask_;
  }

 private:
  static constexpr unsigned first = 0x9e3779b1U;
  static constexpr unsigned first_inverse = 0xe8b2f51U;
  static constexpr unsigned second = 0x85ebca6bU;
  static constexpr unsigned second_inverse = 0xa5cb9243U;
  static_assert(first * first_inverse == 1 && second * second_inverse == 1);

  /// Its own inverse.
  KOKKOS_FORCEINLINE_FUNCTION unsigned fold(unsigned value) const {
    return (value & mask_) ^ (value & mask_) >> half_;
  }

  unsigned mask_;
  int half_;
};

struct SyncFreeGreedy {
  enum { drawn, highest };
  static constexpr int resident_warps = 32;
  static constexpr int batch = 8;

  /// How far a vertex has got with its edges.
  struct Progress {
    int vertex;  // or -1 once it has its colour
    unsigned rank;
    std::int64_t next;
    std::int64_t end;
    Count taken[(longest_short_row + 1) / 64];
  };

  Pattern edges;
  Shuffle shuffle;
  int* colours;
  Count* tally;

  KOKKOS_FORCEINLINE_FUNCTION Progress start(unsigned rank) const {
    const auto vertex = static_cast<int>(shuffle.vertex_at(rank));
    if (vertex >= edges.rows || edges.length(vertex) > longest_short_row) return {-1, rank, 0, 0, {}};
    return {vertex, rank, edges.begin(vertex), edges.end(vertex), {}};
  }

  /// Reads a batch of neighbours' colours, and moves on to the first that it must wait for.
  KOKKOS_FORCEINLINE_FUNCTION void advance(Progress& own) const {
    int neighbours[batch];
    int found[batch];
    for (int k = 0; k < batch; ++k)
      neighbours[k] = own.next + k < own.end ? edges.column(own.next + k) : edges.rows;
    for (int k = 0; k < batch; ++k)
      found[k] = neighbours[k] < edges.rows ? peek(colours[neighbours[k]]) : no_colour;
    int settled = batch;
    for (int k = batch - 1; k >= 0; --k) {
      if (found[k] == no_colour && neighbours[k] < edges.rows && shuffle.rank_of(neighbours[k]) < own.rank)
        settled = k;
      for (int word = 0; word * 64 <= longest_short_row; ++word)
        own.taken[word] |= found[k] >> 6 == word ? Count{1} << (found[k] & 63) : 0;
    }
    own.next += settled;
  }

  KOKKOS_FORCEINLINE_FUNCTION int assign(Progress& own) const {
    int colour = 0;
    for (int word = longest_short_row / 64; word >= 0; --word)
      colour = own.taken[word] == ~Count{0} ? colour : word * 64 + lowest_clear_bit(own.taken[word]);
    *static_cast<volatile int*>(colours + own.vertex) = colour;
    own.vertex = -1;
    return colour;
  }

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t) const {
    PerLane<Lanes, unsigned> first{};
    if (lanes.leads()) first[0] = static_cast<unsigned>(draw(tally[drawn])) * lane_count;
    const unsigned rank = lanes.read(first, 0);
    PerLane<Lanes, Progress> progress;
    PerLane<Lanes, int> given{};
    PerLane<Lanes, int> left;
    lanes.each_scalar(lane_count, [&](int lane) { progress[lane] = start(rank + lane); });
    do {  // the lanes keep in step, since one may be waiting for another
      lanes.each_scalar(lane_count, [&](int lane) {
        Progress& own = progress[lane];
        if (own.vertex >= 0) advance(own);
        if (own.vertex >= 0 && own.next >= own.end) given[lane] = assign(own);
        left[lane] = own.vertex >= 0 ? 1 : 0;
      });
    } while (lanes.sum(left) > 0);
    lanes.each_scalar(lane_count, [&](int lane) { keep_greatest(tally[highest], given[lane]); });
  }
};

/// `edges` must have the reverse of each edge.
template <class Device>
Colouring<Device> colour_sync_free(const SpaceOf<Device>& space, const Pattern& edges,
                                   const Array<int, Device>& long_rows) {
  const auto colours = filled<int, Device>("KokkosSparse::colouring::colours", space, edges.rows, no_colour);
  const int highest = long_rows.size() > 0 ? colour_in_rounds(space, edges, colours, long_rows) : 0;
  const auto tally = make_tally<Device>(space, {0, static_cast<Count>(highest)});
  const Shuffle shuffle(edges.rows);
  launch_on_lanes("KokkosSparse::colouring::greedy", space, shuffle.size() / lane_count,
                  SyncFreeGreedy{edges, shuffle, colours.data(), tally.data()});
  return {colours, static_cast<int>(to_host(space, tally)[SyncFreeGreedy::highest]) + 1};
}

}  // namespace ksparse::detail
