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
};

struct Parse {
  Facts facts;
  std::vector<Note> errors;
};

/// Parses one translation unit. It may run on several threads at once.
Parse parse(const Command& command, const Config& config);

}  // namespace label_lint
