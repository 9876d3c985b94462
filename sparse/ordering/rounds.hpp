#pragma once

// A GPU's greedy colouring of long rows, in a fixed pseudo-random order (Jones and Plassmann). In each round
// a row takes the lowest free colour if all long neighbours ahead of it have theirs.

#include <ksparse/ordering/colouring.hpp>

namespace ksparse::detail {

template <class Device>
struct LongRowRound {
  enum { unfinished, highest };

  Pattern edges;
  Array<int, Device> colours;
  Array<int, Device> long_rows;
  Array<int, Device> awaited;  // of each long row: the last neighbour that it waits for
  Array<Count, Device> tally;

  KOKKOS_FORCEINLINE_FUNCTION bool is_long(int vertex) const {
    return edges.length(vertex) > longest_short_row;
  }
  KOKKOS_FORCEINLINE_FUNCTION bool still_waits(int other) const {
    return other != no_colour && peek(colours(other)) == no_colour;
  }
  KOKKOS_FORCEINLINE_FUNCTION void paint(int vertex, int colour) const {
    *static_cast<volatile int*>(&colours(vertex)) = colour;
    keep_greatest(tally(highest), colour);
  }
  KOKKOS_FORCEINLINE_FUNCTION void postpone() const { keep_greatest(tally(unfinished), 1); }

  using Team = typename Kokkos::TeamPolicy<SpaceOf<Device>>::member_type;
  KOKKOS_FUNCTION void operator()(const Team& team) const {
    const int vertex = long_rows(team.league_rank());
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
            const int colour = edges.column(k) < edges.rows ? peek(colours(edges.column(k))) : no_colour;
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

/// Returns the highest colour that it has given, or 0.
template <class Device>
int colour_long_rows(const SpaceOf<Device>& space, const Pattern& edges, const Array<int, Device>& colours) {
  using Round = LongRowRound<Device>;
  const auto long_rows = find_long_rows<Device>(space, edges);
  const auto teams = static_cast<int>(long_rows.size());
  if (teams == 0) return 0;
  const Round round{edges, colours, long_rows,
                    filled<int, Device>("KokkosSparse::colouring::awaited", space, teams, no_colour),
                    make_tally<Device>(space, {0, 0})};
  const auto launch = [&] {
    Kokkos::parallel_for("KokkosSparse::colouring::greedy[long_rows]",
                         Kokkos::TeamPolicy<SpaceOf<Device>>(space, teams, 256), round);
  };
  for (;;) {
    for (int unchecked = 5; unchecked > 0; --unchecked) launch();
    copy_to_device<Device>(space, round.tally.data(), std::vector<Count>{0});
    launch();
    const auto found = to_host(space, round.tally);
    if (found[Round::unfinished] == 0) return static_cast<int>(found[Round::highest]);
  }
}

}  // namespace ksparse::detail
