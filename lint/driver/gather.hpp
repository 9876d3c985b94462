#pragma once

#include "driver/work.hpp"
#include "model/report.hpp"
#include "rules/catalogue.hpp"

namespace label_lint {

/// The linked facts of the work's files, and of the other files on which their findings depend. Failures, the
/// counts of files and the selection go into `report`.
Facts gather_facts(const Work& work, const Options& options, const Config& config, const Checks& checks,
                   Report& report);

}  // namespace label_lint
