#pragma once

// A GPU's greedy colouring, in a fixed pseudo-random order (Jones and Plassmann). A vertex takes the lowest
// free colour once all neighbours ahead of it have theirs, so the result does not depend on the threads.

#include <ksparse/ordering/colouring.hpp>

namespace ksparse::detail {

/// Of a short row. Lower goes first.
KOKKOS_FORCEINLINE_FUNCTION Count turn_in_rounds(int vertex) {
  auto hash = static_cast<unsigned>(vertex) * 0x9e3779b1U;
  hash = (hash ^ hash >> 15) * 0x85ebca6bU;
  return Count{hash ^ hash >> 13} << 32 | static_cast<unsigned>(vertex);
}

template <class Device>
struct GreedyColouring {
  enum { unfinished, highest };
  static constexpr int none = -1;

  Pattern edges;
  Array<int, Device> colours;
  Array<int, Device> awaited;  // of each vertex or long row: the last neighbour that it waits for
  Array<int, Device> long_rows;
  Array<Count, Device> tally;

  KOKKOS_FORCEINLINE_FUNCTION bool is_long(int vertex) const {
    return edges.length(vertex) > longest_short_row;
  }
  KOKKOS_FORCEINLINE_FUNCTION bool still_waits(int other) const {
    return other != none && peek(colours(other)) == none;
  }
  KOKKOS_FORCEINLINE_FUNCTION void paint(int vertex, int colour) const {
    *static_cast<volatile int*>(&colours(vertex)) = colour;
    keep_greatest(tally(highest), colour);
  }
  KOKKOS_FORCEINLINE_FUNCTION void postpone() const { keep_greatest(tally(unfinished), 1); }

  /// Colours a short row, or gives the neighbour that it must wait for.
  KOKKOS_FUNCTION int try_short_row(int vertex) const {
    Count taken[(longest_short_row + 1) / 64] = {};
    const Count own = turn_in_rounds(vertex);
    Count last = 0;
    bool waits = false;
    each_neighbour(edges, vertex, [&](int neighbour) {
      const int colour = peek(colours(neighbour));
      const Count turn = turn_in_rounds(neighbour);
      const bool ahead = colour == none && turn < own;
      waits = waits || ahead;
      last = greater(last, ahead ? turn : 0);
      taken[0] |= static_cast<unsigned>(colour) < 64 ? Count{1} << colour : 0;
      if (colour >= 64 && colour <= longest_short_row) taken[colour / 64] |= Count{1} << colour % 64;
    });
    if (waits) return static_cast<int>(last & 0xffffffffU);
    int word = 0;
    while (taken[word] == ~Count{0}) ++word;
    paint(vertex, word * 64 + lowest_clear_bit(taken[word]));
    return none;
  }

  KOKKOS_FUNCTION void operator()(std::int64_t vertex) const {
    if (peek(colours(vertex)) != none) return;
    if (still_waits(awaited(vertex))) return postpone();
    if (const int other = try_short_row(static_cast<int>(vertex)); other != none) {
      awaited(vertex) = other;
      postpone();
    }
  }

  /// A long row, by a team. Long rows go before all short ones.
  using Team = typename Kokkos::TeamPolicy<SpaceOf<Device>>::member_type;
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int vertex = long_rows(team.league_rank());
    int waits = 0;
    Kokkos::single(
        Kokkos::PerTeam(team),
        [&](int& found) {
          found = colours(vertex) != none || still_waits(awaited(team.league_rank())) ? 1 : 0;
          if (found != 0 && colours(vertex) == none) postpone();
        },
        waits);
    if (waits != 0) return;
    const auto entries = Kokkos::TeamThreadRange(team, edges.begin(vertex), edges.end(vertex));
    const auto turn_of = [](int row) { return (scramble(row, 0) | 1) << 32 | static_cast<unsigned>(row); };
    Count last = 0;
    Kokkos::parallel_reduce(
        entries,
        [&](std::int64_t k, Count& latest) {
          const int other = edges.column(k);
          if (other < edges.rows && turn_of(other) < turn_of(vertex) && is_long(other) &&
              still_waits(other)) {
            latest = greater(latest, turn_of(other));
          }
        },
        Kokkos::Max<Count>(last));
    Count taken = ~Count{0};
    int base = -64;
    while (last == 0 && taken == ~Count{0}) {
      base += 64;
      Kokkos::parallel_reduce(
          entries,
          [&](std::int64_t k, Count& bits) {
            const int colour = edges.column(k) < edges.rows ? peek(colours(edges.column(k))) : none;
            if (colour >= base && colour < base + 64) bits |= Count{1} << (colour - base);
          },
          Kokkos::BOr<Count>(taken));
    }
    Kokkos::single(Kokkos::PerTeam(team), [&] {
      if (last == 0) return paint(vertex, base + lowest_clear_bit(taken));
      awaited(team.league_rank()) = static_cast<int>(last & 0xffffffffU);
      postpone();
    });
  }
};

/// `edges` must have the reverse of each edge.
template <class Device>
Colouring<Device> colour_in_rounds(const SpaceOf<Device>& space, const Pattern& edges) {
  using Greedy = GreedyColouring<Device>;
  Greedy greedy{edges,
                filled<int, Device>("KokkosSparse::colouring::colours", space, edges.rows, Greedy::none),
                {},
                find_long_rows<Device>(space, edges),
                make_tally<Device>(space, {0, 0})};
  const auto in_rounds = [&](std::int64_t items, auto round) {
    if (items == 0) return;
    greedy.awaited = filled<int, Device>("KokkosSparse::colouring::awaited", space, items, Greedy::none);
    do {
      for (int unchecked = 5; unchecked > 0; --unchecked) round();
      copy_to_device<Device>(space, greedy.tally.data(), std::vector<Count>{0});
      round();
    } while (to_host(space, greedy.tally)[Greedy::unfinished] != 0);
  };
  const auto teams = static_cast<int>(greedy.long_rows.size());
  in_rounds(teams, [&] {
    Kokkos::parallel_for("KokkosSparse::colouring::greedy[long_rows]",
                         Kokkos::TeamPolicy<SpaceOf<Device>>(space, teams, 256), greedy);
  });
  in_rounds(edges.rows, [&] {
    Kokkos::parallel_for("KokkosSparse::colouring::greedy", range(space, edges.rows), greedy);
  });
  return {greedy.colours, static_cast<int>(to_host(space, greedy.tally)[Greedy::highest]) + 1};
}

}  // namespace ksparse::detail
