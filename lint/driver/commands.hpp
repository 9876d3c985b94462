#pragma once

#include "driver/options.hpp"
#include "frontend/parse.hpp"

namespace label_lint {

/// The compile commands that the options select, as the build wrote them, with the flags after `--` added.
/// Throws if there are none, or none for a file that was named.
std::vector<Command> select_commands(const Options& options, const Config& config);

}  // namespace label_lint
