#include "rules/coverage.hpp"

#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "model/files.hpp"

namespace label_lint {
namespace {

std::vector<Note> skipped_branches(const Facts& facts, const Selection& selection) {
  std::map<Location, int> launches;
  for (const auto& [path, file] : facts.files) {
    if (!file.reported || !selection.shows(path)) continue;
    for (const unsigned offset : file.tokens.launches) {
      if (const auto branch = file.hidden_by(offset)) ++launches[*branch];
    }
  }
  std::vector<Note> branches;
  branches.reserve(launches.size());
  for (const auto& [where, count] : launches) {
    branches.push_back({where, "this skipped branch holds " + std::to_string(count) +
                                   (count == 1 ? " launch" : " launches")});
  }
  return branches;
}

/// The folders that may hold public headers, each with whether its subfolders may too.
std::map<std::string, bool> header_folders(const Analysis& analysis, const std::string& root) {
  std::map<std::string, bool> folders;
  if (analysis.config.public_headers) {
    for (const std::string& start : analysis.config.public_roots()) {
      const bool is_folder = llvm::sys::fs::is_directory(start);
      folders[is_folder ? start : llvm::sys::path::parent_path(start).str()] |= is_folder;
    }
    return folders;
  }
  for (const auto& [path, file] : analysis.facts.files) {
    if (!file.reported) continue;
    folders.try_emplace(llvm::sys::path::parent_path(path).str(), false);
    for (const std::string& folder : analysis.facts.include_folders) {
      if (is_within(folder, root) || (is_within(path, folder) && is_header(path))) folders[folder] = true;
    }
  }
  return folders;
}

std::vector<std::string> unseen_headers(const Analysis& analysis, const std::string& root) {
  namespace fs = llvm::sys::fs;
  const Config& config = analysis.config;
  std::set<std::string> unseen;
  for (const auto& [folder, descends] : header_folders(analysis, root)) {
    std::error_code error;
    for (fs::recursive_directory_iterator at(folder, error, /*follow_symlinks=*/false), end; at != end;
         at.increment(error)) {
      if (!descends || llvm::sys::path::filename(at->path()).starts_with(".") ||
          fs::exists(at->path() + "/CMakeCache.txt") ||
          (config.checkout.holds(at->path()) && config.checkout.is_vendored(at->path() + "/"))) {
        at.no_push();
      }
      if (!is_header(at->path()) || looks_like_library(at->path())) continue;
      const std::string path = real_path(at->path());
      const bool selected = (config.header_filter.empty() || config.selects(path)) && config.owns(path) &&
                            (!analysis.selection.leaves_out_sources || analysis.selection.shows(path));
      if (selected && config.is_public(path) && !config.excludes(path) &&
          analysis.facts.read_files.count(path) == 0) {
        unseen.insert(path);
      }
    }
  }
  return {unseen.begin(), unseen.end()};
}

}  // namespace

void measure_coverage(const Analysis& analysis, Report& report) {
  for (const auto& [where, site] : analysis.sites) {
    if (!site.reported || site.kind == Site::Kind::view || site.verdict < Verdict::undecided ||
        !analysis.selection.shows(where.file))
      continue;
    ++report.summary.launches;
    if (site.verdict == Verdict::labelled) ++report.summary.labelled;
  }
  report.summary.entry_points = analysis.entry_points;
  report.skipped_branches = skipped_branches(analysis.facts, analysis.selection);
  report.unseen_headers = unseen_headers(analysis, report.root);
}

}  // namespace label_lint
