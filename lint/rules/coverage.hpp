#pragma once

#include "model/report.hpp"
#include "rules/rules.hpp"

namespace label_lint {

/// Fills in the report's counts of launches, and what the run did not see.
void measure_coverage(const Analysis& analysis, Report& report);

}  // namespace label_lint
