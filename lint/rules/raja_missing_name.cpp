#include "rules/rules.hpp"

namespace label_lint {

void check_raja_missing_name(Analysis& analysis) {
  analysis.report_sites(Site::Kind::raja_launch, rule::raja_missing_name, "kernel name",
                        ", so Caliper leaves it out of its report");
}

}  // namespace label_lint
