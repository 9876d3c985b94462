#include "rules/rules.hpp"

namespace label_lint {

void check_unlabelled_view(Analysis& analysis) {
  analysis.report_sites(Site::Kind::view, rule::unlabelled_view, "label", "");
}

}  // namespace label_lint
