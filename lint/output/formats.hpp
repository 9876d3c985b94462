#pragma once

#include <ostream>

#include "model/facts.hpp"
#include "model/report.hpp"

namespace label_lint {

/// Findings and undecided places as a compiler prints them.
void write_text(std::ostream& out, const Report& report, const Facts& facts);
void write_failures(std::ostream& out, const Report& report);
/// The counts, and what was not seen.
void write_summary(std::ostream& out, const Report& report);

void write_json(std::ostream& out, const Report& report);
void write_sarif(std::ostream& out, const Report& report, const Facts& facts);
/// Workflow commands, which GitHub Actions shows as annotations.
void write_github(std::ostream& out, const Report& report);

}  // namespace label_lint
