#pragma once

#include "model/facts.hpp"
#include "model/report.hpp"
#include "rules/catalogue.hpp"

namespace label_lint {

/// Runs the chosen rules, and adds their findings to `report` in file order.
void check(const Facts& facts, const Config& config, const Checks& checks, Report& report);

}  // namespace label_lint
