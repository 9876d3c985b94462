#pragma once

#include "model/report.hpp"
#include "rules/catalogue.hpp"

namespace label_lint {

/// Gives each finding a fingerprint from its rule, its file below the root, its function and its subject.
/// Findings that agree in all four are numbered in order.
void assign_fingerprints(std::vector<Finding>& findings, const std::string& root);

void write_baseline(const std::string& path, const Report& report);

struct BaselineEntry {
  std::string fingerprint;
  std::string file;  ///< below the root
  std::string function;
  std::string rule;
};
using Baseline = std::vector<BaselineEntry>;

Baseline read_baseline(const std::string& path);

/// Removes the baseline's findings from the report and counts them. Lists the entries that match nothing,
/// although their rule ran on their file.
void apply_baseline(const Baseline& baseline, const Checks& checks, Report& report);

}  // namespace label_lint
