#include "rules/check.hpp"

#include <algorithm>

#include "rules/baseline.hpp"
#include "rules/coverage.hpp"
#include "rules/rules.hpp"

namespace label_lint {

void check(const Facts& facts, const Config& config, const Checks& checks, Report& report) {
  Analysis analysis(facts, config, checks, report.selection);
  if (checks.count(rule::missing_label) != 0) check_missing_label(analysis);
  if (checks.count(rule::missing_region) != 0) check_missing_region(analysis);
  if (checks.count(rule::unbalanced_region) != 0) check_unbalanced_region(analysis);
  if (checks.count(rule::label_format) != 0) check_label_format(analysis);
  if (checks.count(rule::unlabelled_view) != 0) check_unlabelled_view(analysis);
  if (checks.count(rule::raja_missing_name) != 0) check_raja_missing_name(analysis);
  report.summary.suppressed = apply_suppressions(analysis);
  measure_coverage(analysis, report);

  report.findings = std::move(analysis.findings);
  report.undecided = std::move(analysis.undecided);
  for (std::vector<Finding>* list : {&report.findings, &report.undecided}) {
    std::sort(list->begin(), list->end(), [](const Finding& a, const Finding& b) {
      return std::tie(a.where, a.rule, a.message) < std::tie(b.where, b.rule, b.message);
    });
    assign_fingerprints(*list, report.root);
  }
  for (Finding& finding : report.findings) {
    const auto is_outside = [&](const Edit& edit) { return !config.checkout.holds(edit.file); };
    if (std::any_of(finding.edits.begin(), finding.edits.end(), is_outside)) finding.edits.clear();
  }
}

}  // namespace label_lint
