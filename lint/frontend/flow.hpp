#pragma once

#include <llvm/ADT/MapVector.h>

#include "frontend/regions.hpp"
#include "frontend/views.hpp"

namespace label_lint {

/// What one body does, and inside which regions.
struct Flow {
  struct Step {
    bool in_region = true;  ///< on every path
    bool in_initialiser = false;
    Construction made;  ///< set for a construction
  };
  llvm::MapVector<const clang::Expr*, Step> steps;  ///< calls, constructions and lambdas
  std::set<Location> regions;
  std::vector<const clang::Decl*> local_classes;
  std::map<Location, RegionFault> faults;
};

/// Walks every path through the scope's initialisers and body with the stack of pushed regions.
///
/// It works on the statements, not on Clang's control-flow graph, which is not made for templates that
/// nothing instantiates. A path remembers the conditions that it took, so `if (on) push(); ... if (on)
/// pop();` balances.
Flow trace_flow(Unit& unit, Regions& regions, const Scope& scope);

}  // namespace label_lint
