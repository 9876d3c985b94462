#pragma once

#include "driver/options.hpp"
#include "frontend/parse.hpp"

namespace label_lint {

struct Database {
  std::string folder;
  std::vector<Command> commands;  ///< as the build wrote them, with the flags after `--` added
};

/// The databases that the options name, or the nearest one. None if the flags after `--` take their place.
std::vector<Database> load_databases(const Options& options);

/// For a header: the command of the source file whose path starts most like its own.
std::optional<Command> borrow_command(const std::vector<Command>& commands, const std::string& header);

}  // namespace label_lint
