#pragma once

#include <ostream>

#include "model/facts.hpp"
#include "model/report.hpp"

namespace label_lint {

/// Findings as a compiler prints them, and with `verbose` the undecided places.
void write_text(std::ostream& out, const Report& report, const Facts& facts, bool verbose);
void write_failures(std::ostream& out, const Report& report);
/// The files that were fixed, and the counts. With `verbose`, also all that was not seen.
void write_summary(std::ostream& out, const Report& report, bool verbose);

void write_json(std::ostream& out, const Report& report);
void write_sarif(std::ostream& out, const Report& report, const Facts& facts);
/// Workflow commands, which GitHub Actions shows as annotations.
void write_github(std::ostream& out, const Report& report, bool verbose);

}  // namespace label_lint
