#pragma once

#include <array>
#include <set>
#include <string>
#include <string_view>

#include "model/config.hpp"

namespace label_lint {

namespace rule {
constexpr const char* missing_label = "kokkos-missing-label";
constexpr const char* missing_region = "kokkos-missing-region";
constexpr const char* unbalanced_region = "kokkos-unbalanced-region";
constexpr const char* label_format = "kokkos-label-format";
constexpr const char* unlabelled_view = "kokkos-unlabelled-view";
constexpr const char* raja_missing_name = "raja-missing-name";
constexpr const char* unused_suppression = "unused-suppression";
}  // namespace rule

struct Rule {
  const char* name;
  bool on_by_default;
  const char* summary;
  const char* explanation;
};

extern const std::array<Rule, 7> catalogue;

/// Throws if there is no such rule.
const Rule& find_rule(std::string_view name);

using Checks = std::set<std::string, std::less<>>;

/// Applies `name`, `+name`, `-name` and `all` in order. A list that starts with a sign changes `base`; any
/// other replaces it.
Checks select_checks(const Names& list, Checks base);
Checks default_checks();

}  // namespace label_lint
