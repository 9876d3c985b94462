#pragma once

// The subcommands that do more than render. Each returns the exit status, or throws if it cannot do its job.

#include "formats/formats.hpp"
#include "model/output.hpp"

namespace ksparse::prof {

struct RunOptions {
  std::vector<std::string> command;
  std::string output;
  std::string format = default_format;
  Grouping grouping = Grouping::label;
  Selection selection;
  bool is_traced = false;
  std::size_t trace_limit = default_trace_limit;
  bool is_unfenced = false;
};

/// Does not return if the program died of a signal: this process then dies of the same.
int run(const RunOptions& options);

int audit(const Profile& profile);

struct DiffOptions {
  double threshold_percent = 10;
  double min_seconds = 0.001;
  Grouping grouping = Grouping::label;
};

int diff(const Profile& before, const Profile& after, const DiffOptions& options);

}  // namespace ksparse::prof
