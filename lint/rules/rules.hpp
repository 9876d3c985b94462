#pragma once

#include <set>

#include "fix/label_style.hpp"
#include "model/report.hpp"
#include "rules/call_graph.hpp"
#include "rules/catalogue.hpp"

namespace label_lint {

/// What the rules read, and what they write before suppressions and the baseline apply.
struct Analysis {
  Analysis(const Facts& all, const Config& settings, const Checks& rules, const Selection& files);

  const Facts& facts;
  const Config& config;
  const Checks& checks;
  const Selection& selection;
  const std::map<Location, Site> sites;
  const CallGraph graph;

  std::vector<Finding> findings;
  std::vector<Finding> undecided;
  /// By rule, the places where another build or another file might yield a finding.
  std::map<std::string, std::vector<Location>> doubtful;
  size_t entry_points = 0;

  LabelStyle style_of(Label::Kind kind) const {
    return {facts, config, kind, checks.count(rule::label_format) != 0};
  }

  /// Reports each site of `kind` that lacks a label, with a suggestion that no other label has.
  void report_sites(Site::Kind kind, const char* rule_name, const std::string& noun,
                    const std::string& consequence);

 private:
  std::set<std::string> taken_;
};

void check_missing_label(Analysis& analysis);
void check_missing_region(Analysis& analysis);
void check_unbalanced_region(Analysis& analysis);
void check_label_format(Analysis& analysis);
void check_unlabelled_view(Analysis& analysis);
void check_raja_missing_name(Analysis& analysis);

/// Drops what comments suppress and returns how many findings that was. Reports the comments that do nothing.
size_t apply_suppressions(Analysis& analysis);

}  // namespace label_lint
