#pragma once

#include "driver/options.hpp"
#include "frontend/parse.hpp"

namespace label_lint {

/// What a run parses, and what it reports on.
struct Work {
  std::vector<Command> commands;
  std::vector<Command> others;    ///< the rest of the databases, parsed as far as the findings need them
  Names headers;                  ///< named, and read through the sources that include them
  std::vector<Command> borrowed;  ///< for those that none does
  Names bystanders;               ///< not named, but compiled in one file with a source that is
  Names unbuilt_sources;
  std::optional<Names> changed;  ///< under --changed-since
  bool is_whole = false;         ///< no file was named
  std::string cache_folder;
};

/// Also sets the configuration's checkout. Throws if a named file is unknown, or if there is no C++ file at
/// all. A list of files may come to no work, since git also prints other files and deleted ones.
Work plan_work(const Options& options, Config& config);

}  // namespace label_lint
