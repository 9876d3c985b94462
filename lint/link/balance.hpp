#pragma once

#include "link/marks.hpp"

namespace label_lint {

/// What walking a body shows.
struct Balance {
  std::set<unsigned> exposed;  ///< the call steps that some path reaches outside any region
  std::set<Location> regions;
  std::map<Location, RegionFault> faults;
};

/// Walks every path through `body` with the stack of pushed regions. A path remembers the conditions that it
/// took, so `if (on) push(); ... if (on) pop();` balances.
Balance walk_paths(const Facts& facts, const Marks& marks, const Function& function, const Body& body);

}  // namespace label_lint
