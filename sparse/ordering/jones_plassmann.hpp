#pragma once

// Greedy colouring in a fixed pseudo-random order (Jones and Plassmann). In each round a row takes the lowest
// free colour if all neighbours ahead of it have theirs. A team takes a row.

#include <ksparse/ordering/colouring.hpp>

namespace ksparse::detail {

template <class Device>
struct ColouringRound {
  enum { unfinished, highest };

  Pattern edges;
  Array<int, Device> colours;
  Array<int, Device> rows;     // those to colour; empty for all
  Array<int, Device> awaited;  // of each of them: the last neighbour that it waits for
  Array<Count, Device> tally;

  KOKKOS_FORCEINLINE_FUNCTION bool takes_part(int vertex) const {
    return rows.size() == 0 || edges.length(vertex) > longest_short_row;
  }
  KOKKOS_FORCEINLINE_FUNCTION bool still_waits(int other) const {
    return other != no_colour && peek(colours(other)) == no_colour;
  }
  KOKKOS_FORCEINLINE_FUNCTION void assign(int vertex, int colour) const {
    *static_cast<volatile int*>(&colours(vertex)) = colour;
    keep_greatest(tally(highest), colour);
  }
  KOKKOS_FORCEINLINE_FUNCTION void postpone() const { keep_greatest(tally(unfinished), 1); }

  using Team = typename Kokkos::TeamPolicy<SpaceOf<Device>>::member_type;
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int vertex = rows.size() > 0 ? rows(team.league_rank()) : team.league_rank();
    int waits = 0;
    Kokkos::single(
        Kokkos::PerTeam(team),
        [&](int& found) {
          found = colours(vertex) != no_colour || still_waits(awaited(team.league_rank())) ? 1 : 0;
          if (found != 0 && colours(vertex) == no_colour) postpone();
        },
        waits);
    if (waits != 0) return;
    const auto entries = Kokkos::TeamThreadRange(team, edges.begin(vertex), edges.end(vertex));
    const auto priority = [](int row) { return (scramble(row, 0) | 1) << 32 | static_cast<unsigned>(row); };
    Count last = 0;
    Kokkos::parallel_reduce(
        entries,
        [&](std::int64_t k, Count& latest) {
          const int other = edges.column(k);
          if (other < edges.rows && priority(other) < priority(vertex) && takes_part(other) &&
              still_waits(other)) {
            latest = greater(latest, priority(other));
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
            const int colour = edges.column(k) < edges.rows ? peek(colours(edges.column(k))) : no_colour;
            if (colour >= base && colour < base + 64) bits |= Count{1} << (colour - base);
          },
          Kokkos::BOr<Count>(taken));
    }
    Kokkos::single(Kokkos::PerTeam(team), [&] {
      if (last == 0) return assign(vertex, base + lowest_clear_bit(taken));
      awaited(team.league_rank()) = static_cast<int>(last & 0xffffffffU);
      postpone();
    });
  }
};

/// Colours `rows`, which are the long ones, or all if it is empty. Returns the highest colour given, or 0.
template <class Device>
int colour_in_rounds(const SpaceOf<Device>& space, const Pattern& edges, const Array<int, Device>& colours,
                     const Array<int, Device>& rows) {
  using Round = ColouringRound<Device>;
  using Policy = Kokkos::TeamPolicy<SpaceOf<Device>>;
  const int teams = rows.size() > 0 ? static_cast<int>(rows.size()) : edges.rows;
  const Round round{edges, colours, rows,
                    filled<int, Device>("KokkosSparse::colouring::awaited", space, teams, no_colour),
                    make_tally<Device>(space, {0, 0})};
  const Policy policy = rows.size() > 0 ? Policy(space, teams, 256) : Policy(space, teams, Kokkos::AUTO);
  const auto launch = [&] {
    Kokkos::parallel_for("KokkosSparse::colouring::jones_plassmann", policy, round);
  };
  for (;;) {
    for (int unchecked = 5; unchecked > 0; --unchecked) launch();
    copy_to_device<Device>(space, round.tally.data(), std::vector<Count>{0});
    launch();
    const auto found = to_host(space, round.tally);
    if (found[Round::unfinished] == 0) return static_cast<int>(found[Round::highest]);
  }
}

/// `edges` must have the reverse of each edge.
template <class Device>
Colouring<Device> colour_by_jones_plassmann(const SpaceOf<Device>& space, const Pattern& edges) {
  const auto colours = filled<int, Device>("KokkosSparse::colouring::colours", space, edges.rows, no_colour);
  return {colours, colour_in_rounds<Device>(space, edges, colours, {}) + 1};
}

}  // namespace ksparse::detail
