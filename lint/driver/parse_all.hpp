#pragma once

#include "driver/options.hpp"
#include "frontend/parse.hpp"
#include "model/report.hpp"

namespace label_lint {

/// Parses on `options.jobs` threads and merges in the commands' order, so that the result does not depend on
/// the threads. Failures and the count of files go into `report`.
Facts parse_all(const std::vector<Command>& commands, const Options& options, const Config& config,
                Report& report);

}  // namespace label_lint
