#pragma once

#include "frontend/unit.hpp"

namespace label_lint {

/// Reads every function of the project in the unit, as written and as instantiated, into the unit's facts.
void read_functions(Unit& unit);

}  // namespace label_lint
