#pragma once

#include <string>
#include <vector>

#include "model/location.hpp"

namespace label_lint {

struct Finding {
  std::string rule;
  Location where;
  std::string message;
  std::string function;
  std::string subject;  ///< with the rule, file and function, what identifies the finding as lines move
  std::string suggestion;
  std::vector<Note> notes;
  std::vector<Location> aliases;  ///< other lines on which a suppression counts
  std::vector<Edit> edits;
  std::string fingerprint;
};

struct ParseFailure {
  std::string file;
  std::vector<Note> errors;
};

struct Summary {
  size_t files_parsed = 0;
  size_t launches = 0;
  size_t labelled = 0;
  size_t entry_points = 0;
  size_t suppressed = 0;
  size_t baselined = 0;
  size_t fixed = 0;
};

struct Report {
  std::string root;  ///< what stored paths are relative to
  std::vector<Finding> findings;
  std::vector<Finding> undecided;
  std::vector<ParseFailure> failures;
  std::vector<Note> skipped_branches;
  std::vector<std::string> unseen_headers;
  Summary summary;
};

}  // namespace label_lint
