#include "rules/rules.hpp"

namespace label_lint {

void check_missing_label(Analysis& analysis) {
  analysis.report_sites(Site::Kind::kokkos_launch, rule::missing_label, "label", "");
}

}  // namespace label_lint
