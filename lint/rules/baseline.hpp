#pragma once

#include "model/report.hpp"

namespace label_lint {

/// Gives each finding a fingerprint from its rule, its file below the root, its function and its subject.
/// Findings that agree in all four are numbered in order.
void assign_fingerprints(std::vector<Finding>& findings, const std::string& root);

void write_baseline(const std::string& path, const Report& report);

/// The fingerprints that a baseline file holds.
std::vector<std::string> read_baseline(const std::string& path);

/// Removes the findings with these fingerprints from the report, and counts them in its summary.
void apply_baseline(const std::vector<std::string>& fingerprints, Report& report);

}  // namespace label_lint
