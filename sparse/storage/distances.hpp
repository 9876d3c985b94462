#pragma once

// A guess at the diagonals that a matrix lies on.

#include <ksparse/storage/pattern.hpp>
#include <ksparse/support/sort.hpp>
#include <ksparse/support/tally.hpp>

#include <set>

namespace ksparse::detail {

inline constexpr int most_diagonals = 127;

/// The rising distances from the main diagonal that a sample of the rows has, without 0 and without ghosts.
/// Empty if there are too many, or if the matrix is too small for that to matter.
template <class Device>
std::vector<int> sample_distances(const SpaceOf<Device>& space, const Pattern& a, std::int64_t longest_row) {
  constexpr int samples = 256;
  if (a.rows < 4 * samples || longest_row > most_diagonals) return {};
  const auto found =
      uninitialised<Array<int, Device>>("KokkosSparse::inspect::distances", samples * longest_row);
  Kokkos::parallel_for(
      "KokkosSparse::inspect::sample_distances", range(space, found.size()),
      KOKKOS_LAMBDA(std::int64_t index) {
        const auto row = static_cast<int>(scramble(index / longest_row, 0) % a.rows);
        const std::int64_t k = a.begin(row) + index % longest_row;
        const int column = k < a.end(row) && a.column(k) < a.rows ? a.column(k) : row;
        found(index) = greater(column - row, row - column);
      });
  std::set<int> distances;
  for (const int distance : to_host(space, found)) {
    if (distance > 0) distances.insert(distance);
    if (2 * distances.size() + 1 > most_diagonals) return {};
  }
  return {distances.begin(), distances.end()};
}

}  // namespace ksparse::detail
