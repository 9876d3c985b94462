#pragma once

#include "rules/rules.hpp"

namespace label_lint {

/// The functions that no parsed file defines, and whose bodies could change the findings that the run shows.
/// Each is a qualified name, or `*::name` for all that may override a virtual function.
std::set<std::string> needed_definitions(const Analysis& analysis);

}  // namespace label_lint
