#pragma once

#include <optional>
#include <string>
#include <vector>

namespace label_lint {

/// The command line; docs/lint.md describes each option.
struct Options {
  const char* program = "label-lint";
  std::vector<std::string> build_folders;
  std::vector<std::string> files;
  std::optional<std::vector<std::string>> compiler_flags;
  std::vector<std::string> checks;
  std::optional<std::string> header_filter;
  std::string config;
  std::string format = "text";
  std::string baseline;
  std::string write_baseline;
  std::string explain;
  std::optional<std::string> changed_since;
  std::string cache_folder;
  unsigned jobs = 0;
  bool list_checks = false;
  bool keep_going = false;
  bool strict = false;
  bool fix = false;
  bool diff = false;
  bool init = false;
  bool verbose = false;
  bool no_cache = false;
};

/// Does what the options ask and returns the exit status. Throws `Error` if it cannot.
int run(const Options& options);

}  // namespace label_lint
