#pragma once

// The choice of a cyclic colouring, colour(v) = step * v mod period, for a graph whose edges lie on few
// diagonals. Any period that divides no diagonal's offset is valid.

#include <cstdint>
#include <optional>
#include <vector>

namespace ksparse::detail {

struct OffDiagonal {
  int offset;     // positive
  double weight;  // how full it is, in any unit
};

struct Cycle {
  int period;
  int step;
};

/// The time of a symmetric sweep, in any unit.
struct SweepCost {
  double fixed;
  double per_colour;
  double per_neighbouring_colour;  // each is another pass over that colour's part of x
};

/// The cycle with the least estimated time to solution, if one has few enough colours.
std::optional<Cycle> choose_cycle(const std::vector<OffDiagonal>& diagonals, const SweepCost& cost);

}  // namespace ksparse::detail
