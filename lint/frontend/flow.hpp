#pragma once

#include <llvm/ADT/MapVector.h>

#include "frontend/regions.hpp"
#include "frontend/views.hpp"

namespace label_lint {

/// What one body does, and in which order.
struct Flow {
  struct Event {
    unsigned step = 0;  ///< the number of its step
    bool in_initialiser = false;
    bool in_throw = false;
    bool is_statement = false;  ///< its value is discarded
    Construction made;          ///< set for a construction
  };
  llvm::MapVector<const clang::Expr*, Event> events;  ///< calls, constructions and lambdas
  Step steps;
  std::vector<const clang::Decl*> local_classes;
};

/// Reduces the scope's initialisers and body to steps. It works on the statements, not on Clang's
/// control-flow graph, which is not made for templates that nothing instantiates.
Flow trace_flow(Unit& unit, Regions& regions, const Scope& scope);

/// Drops the steps that bear on none of the body's calls and on no region.
void prune(Body& body);

}  // namespace label_lint
