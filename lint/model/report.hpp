#pragma once

#include <algorithm>
#include <set>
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
  std::vector<Location> aliases;      ///< other lines on which a suppression counts
  std::set<std::string_view> causes;  ///< other files whose code bears on it
  std::vector<Edit> edits;
  std::string fingerprint;
};

struct ParseFailure {
  std::string file;
  std::vector<Note> errors;
};

struct Summary {
  size_t files_parsed = 0;
  size_t files_consulted = 0;  ///< read besides, for what the chosen files need of them
  size_t files_cached = 0;     ///< of both kinds
  size_t launches = 0;
  size_t labelled = 0;
  size_t entry_points = 0;
  size_t suppressed = 0;
  size_t baselined = 0;
  size_t fixed = 0;
  size_t elsewhere = 0;  ///< findings that the selection does not show
};

/// The files that a run reports on.
struct Selection {
  bool is_whole = true;
  bool leaves_out_sources = false;  ///< of the database, which may include the headers that this run does not
  std::set<std::string_view> shown;
  std::set<std::string_view>
      changed;  ///< shown, and so is a finding elsewhere in which one of them has a part

  bool shows(std::string_view path) const {
    return is_whole || shown.count(path) != 0 || changed.count(path) != 0;
  }
  bool shows(const Finding& finding) const {
    const auto is_changed = [&](std::string_view path) { return changed.count(path) != 0; };
    return shows(finding.where.file) ||
           std::any_of(finding.causes.begin(), finding.causes.end(), is_changed) ||
           std::any_of(finding.notes.begin(), finding.notes.end(),
                       [&](const Note& note) { return is_changed(note.where.file); });
  }
};

struct Report {
  std::string root;  ///< what stored paths are relative to
  Selection selection;
  std::vector<Finding> findings;
  std::vector<Finding> undecided;
  std::vector<ParseFailure> failures;
  std::vector<Note> skipped_branches;
  std::vector<std::string> unseen_headers;
  std::vector<std::string> unbuilt_sources;  ///< named, but in no compile command
  std::vector<std::string> changed_files;    ///< by --fix
  std::vector<std::string> stale_entries;    ///< of the baseline, which match no finding
  Summary summary;
};

}  // namespace label_lint
