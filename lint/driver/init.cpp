#include "driver/init.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/ADT/StringExtras.h>
#include <llvm/Support/Path.h>
#include <llvm/Support/Regex.h>
#include <llvm/Support/YAMLParser.h>

#include "driver/source_index.hpp"
#include "model/files.hpp"

namespace label_lint {
namespace {

using NameSet = std::set<std::string>;

/// The path up to its first folder whose whole name `names` matches, or "".
std::string folder_named(llvm::StringRef path, const char* names) {
  llvm::SmallVector<llvm::StringRef> match;
  const llvm::Regex pattern(std::string("(^|/)(") + names + ")/", llvm::Regex::IgnoreCase);
  return pattern.match(path, &match) ? std::string(path.begin(), match[0].end() - 1) : "";
}

std::string foreign_folder(llvm::StringRef path) {
  return folder_named(path, "third[-_]?party|3rd[-_]?party|externals?|extern|vendor|tpls?|deps");
}

bool is_auxiliary(llvm::StringRef path) {
  return !folder_named(path,
                       "(unit[-_]?|perf[-_]?|install[-_]?)?(tests?|testing|tst)|examples?|demos?|tutorials?|"
                       "bench(marks?)?|docs?|tools|build[^/]*")
              .empty();
}

/// What the project's files show of it. Paths are relative to the top.
struct Survey {
  bool has_main = false;
  bool is_exported = false;  ///< CMake installs it as a package
  bool has_regions = false;
  NameSet foreign_folders;
  NameSet header_folders;
  NameSet private_namespaces = {"Impl", "detail"};

  bool is_library() const { return is_exported || !has_main; }
};

void survey_functions(const Facts& facts, const Checkout& checkout, Survey& survey) {
  const llvm::Regex private_name("^(impl|details?|internals?|priv|private_)$", llvm::Regex::IgnoreCase);
  for (const auto& [place, function] : facts.functions) {
    const std::string path = relative_to(function.where.file, checkout.root);
    if (!function.reported || function.instantiated || !foreign_folder(path).empty()) continue;
    survey.has_main |= function.name == "main" && !is_auxiliary(path);
    survey.has_regions |= !function.regions.empty() && !function.is_wrapper;
    for (const llvm::StringRef scope : llvm::split(llvm::StringRef(function.name).rsplit("::").first, "::")) {
      if (private_name.match(scope)) survey.private_namespaces.insert(scope.str());
    }
  }
}

Survey survey_of(const Facts& facts, const Checkout& checkout) {
  Survey survey;
  survey_functions(facts, checkout, survey);
  NameSet include_folders;
  for (const auto& [file, contents] : facts.files) {
    if (!contents.reported || !checkout.holds(file)) continue;
    const std::string path = relative_to(file, checkout.root);
    if (const std::string folder = foreign_folder(path); !folder.empty()) {
      survey.foreign_folders.insert(folder);
    } else if (is_header(path) && !is_auxiliary(path)) {
      survey.header_folders.insert(llvm::StringRef(path).contains('/') ? path.substr(0, path.find('/'))
                                                                       : path);
      include_folders.insert(folder_named(path, "include"));
    }
  }
  include_folders.erase("");
  if (!include_folders.empty()) survey.header_folders = include_folders;

  const llvm::Regex exports("install *[(][[:space:]]*EXPORT|configure_package_config_file",
                            llvm::Regex::IgnoreCase);
  for (const std::string& file : files_in(checkout)) {
    const llvm::StringRef name = llvm::sys::path::filename(file);
    const std::string path = relative_to(file, checkout.root);
    if ((name == "CMakeLists.txt" || name.ends_with(".cmake")) && foreign_folder(path).empty() &&
        !is_auxiliary(path))
      survey.is_exported |= exports.match(read_file(file));
  }
  return survey;
}

std::string yaml_list(const NameSet& items) {
  const auto quoted = [](const std::string& item) {
    const bool is_plain =
        llvm::all_of(item, [](char c) { return llvm::isAlnum(c) || c == '_' || c == '/' || c == '.'; });
    return is_plain ? item : '"' + llvm::yaml::escape(item, /*EscapePrintable=*/false) + '"';
  };
  return "[" + llvm::join(llvm::map_range(items, quoted), ", ") + "]";
}

std::string entry_point_settings(const Survey& survey) {
  if (survey.is_library() && !survey.header_folders.empty()) {
    return "# This project is a library. What these headers declare is its interface, where each function "
           "that\n"
           "# launches should open a region.\n"
           "public-headers: " +
           yaml_list(survey.header_folders) + "\n# Functions in these namespaces are no part of it.\n" +
           "private-namespaces: " + yaml_list(survey.private_namespaces) + "\n";
  }
  if (survey.has_regions) {
    return "# This project is an application that uses regions, so each function that a header declares, and "
           "that\n"
           "# launches, is asked for one. To ask less, list only the headers of the main steps:\n"
           "# public-headers: [src/driver.hpp]\n"
           "private-namespaces: " +
           yaml_list(survey.private_namespaces) + "\n";
  }
  return "# This project is an application without regions, so no function is asked for one. To bring them "
         "in,\n"
         "# list the headers of the main steps here, and run label-lint --fix.\n"
         "public-headers: []\n";
}

std::string found_line(const char* what, const NameSet& names) {
  constexpr size_t most_named = 8;
  if (names.empty()) return "";
  const Names first(names.begin(),
                    std::next(names.begin(), static_cast<long>(std::min(names.size(), most_named))));
  const std::string more =
      names.size() > most_named ? ", and " + std::to_string(names.size() - most_named) + " more" : "";
  return std::string("#   ") + what + ": " + llvm::join(first, ", ") + more + "\n";
}

}  // namespace

std::string initial_configuration(const Facts& facts, const Checkout& checkout) {
  const Survey survey = survey_of(facts, checkout);
  std::string text =
      "# Settings of label-lint. Every key is optional, and paths are relative to this file.\n"
      "version: 1\n\n"
      "# `label-lint --list-checks` names the rules. These two are off unless added:\n"
      "# checks: [+kokkos-label-format, +kokkos-unlabelled-view]\n\n" +
      entry_point_settings(survey) +
      "\n# Other people's code. Submodules, fetched dependencies and copies of Kokkos are left out "
      "anyway.\n" +
      (survey.foreign_folders.empty() ? "# exclude: [third_party]"
                                      : "exclude: " + yaml_list(survey.foreign_folders)) +
      "\n";
  const std::string found = found_line("launch wrappers", facts.wrappers) +
                            found_line("push helpers", facts.pushes) + found_line("pop helpers", facts.pops) +
                            found_line("guards", facts.guards);
  if (!found.empty()) text += "\n# These are worked out on each run, and need no entry:\n" + found;
  if (!facts.guards.empty()) {
    text += "# To have --fix open regions with your guard, name it:\n# regions:\n#   guards: " +
            yaml_list({*facts.guards.begin()}) + "\n";
  }
  return text;
}

}  // namespace label_lint
