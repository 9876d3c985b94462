#pragma once

// The choice of a cyclic colouring, colour(v) = step * v mod period, for a graph whose edges lie on few
// diagonals. Any period that divides no diagonal's offset is valid.

#include <ksparse/formats/schedule.hpp>

#include <cstdint>
#include <optional>
#include <vector>

namespace ksparse::detail {

struct OffDiagonal {
  int offset;     // positive
  double weight;  // how full it is, in any unit
};

/// The time of a symmetric sweep, in any unit.
struct SweepCost {
  double fixed;
  double per_colour;
  double per_neighbouring_colour;  // each is another pass over that colour's part of x
};

/// The time of one pass over x that a cache may serve, where `vector` is that of one from memory.
inline double cached_pass(double vector, int rows, const Machine& machine) {
  constexpr double share_if_cached = 0.3;
  return vector *
         (machine.backend != Backend::host && 8.0 * rows > machine.cache_bytes ? 1 : share_if_cached);
}

/// The cycle with the least estimated time to solution, if one has few enough colours.
std::optional<Cycle> choose_cycle(const std::vector<OffDiagonal>& diagonals, const SweepCost& cost);

}  // namespace ksparse::detail
