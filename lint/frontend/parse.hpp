#pragma once

#include <string>
#include <vector>

#include "model/config.hpp"
#include "model/facts.hpp"

namespace label_lint {

/// A command line that Clang's driver accepts.
struct Command {
  std::string directory;
  std::string file;
  std::vector<std::string> arguments;
  /// Real paths of `file` and of the sources that it includes; for a unity file, only of those.
  Names sources = {};
};

struct Parse {
  Facts facts;
  std::vector<Note> errors;
  /// What the result depends on: each file that was read, with the hash of its text, and each that was
  /// sought.
  std::map<std::string, std::uint64_t> inputs;
  std::set<std::string> absent;
};

/// Parses one translation unit. It may run on several threads at once.
Parse parse(const Command& command, const Config& config);

}  // namespace label_lint
