#include "driver/work.hpp"

#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "driver/commands.hpp"
#include "driver/git.hpp"
#include "model/files.hpp"

namespace label_lint {
namespace {

Checkout checkout_of(const Options& options, const Config& config, const std::vector<Database>& databases) {
  Names sources;
  for (const Database& database : databases) {
    for (const Command& command : database.commands)
      llvm::copy_if(command.sources, std::back_inserter(sources), is_cxx_source);
  }
  for (const std::string& file : databases.empty() ? options.files : Names()) {
    if (llvm::sys::fs::exists(file)) sources.push_back(real_path(file));
  }
  return find_checkout(config.folder.empty() ? real_path(".") : config.folder, sources);
}

Names named_files(const Names& names, Config& config) {
  Checkout& checkout = config.checkout;
  Names files;
  std::optional<std::set<std::string>> tracked;
  for (const std::string& name : names) {
    const auto file = resolve_name(checkout, name);
    if (!file || llvm::is_contained(files, *file)) continue;
    // A list from git holds each submodule as one entry, and every file of a committed copy of Kokkos.
    if (checkout.has_git && (checkout.is_vendored(*file) || llvm::sys::fs::is_directory(*file))) {
      if (!tracked) tracked = tracked_files(checkout);
      if (tracked->count(relative_to(*file, checkout.root)) != 0) continue;
    }
    if (!checkout.owns(llvm::sys::fs::is_directory(*file) ? *file + "/" : *file))
      checkout.adopted.push_back(*file);
    files.push_back(*file);
  }
  return files;
}

bool is_in_another_language(llvm::StringRef file) {
  const llvm::StringRef extension = llvm::sys::path::extension(file);
  return extension == ".c" || extension.starts_with_insensitive(".f") || extension.equals_insensitive(".s");
}

void plan_with_flags(const Options& options, const Names& files, const Config& config, Work& work) {
  for (const std::string& file : files) {
    if (llvm::sys::fs::is_directory(file))
      throw Error(file + " is a folder; that needs a compile database (-p)");
    if (is_cxx_source(file) || is_header(file) || !config.checkout.has_git)
      work.commands.push_back({real_path("."), file, *options.compiler_flags, {file}});
  }
}

/// Returns the files that have a command.
std::set<std::string> plan_sources(const Database& database, const Names& files, const Config& config,
                                   Work& work) {
  std::set<std::string> served;
  for (const Command& command : database.commands) {
    const std::string compiled = real_path(command.file);
    bool any_checked = false;
    Names unchosen;
    for (const std::string& path : command.sources) {
      const bool is_checked = is_cxx_source(path) && !config.excludes(path) &&
                              (!config.checkout.is_vendored(path) || config.owns(path));
      bool is_chosen = work.is_whole && is_checked;
      for (const std::string& file : files) {
        if (file != path && file != compiled && !(is_checked && is_within(path, file))) continue;
        served.insert(file);
        is_chosen |= !is_in_another_language(path) && !config.excludes(path);
      }
      any_checked |= is_checked;
      if (!is_chosen) unchosen.push_back(path);
    }
    if (unchosen.size() < command.sources.size()) {
      work.commands.push_back(command);
      if (!work.is_whole) llvm::append_range(work.bystanders, unchosen);
    } else if (any_checked) {
      work.others.push_back(command);
    }
  }
  return served;
}

void plan_with_databases(const std::vector<Database>& databases, const Names& files, const Config& config,
                         Work& work) {
  std::set<std::string> served;
  for (const Database& database : databases) served.merge(plan_sources(database, files, config, work));
  const bool is_empty = work.commands.empty() && work.others.empty();
  for (const std::string& file : files) {
    if (served.count(file) != 0 || config.excludes(file)) continue;
    const bool is_folder = llvm::sys::fs::is_directory(file);
    if (!is_folder && !is_cxx_source(file) && !is_empty) {
      if (may_be_included(file)) work.headers.push_back(file);
    } else if (is_empty || !config.checkout.has_git) {
      throw Error("the compile database has no command for " + file);
    } else {
      work.unbuilt_sources.push_back(file);
    }
    for (const Database& database : databases) {
      if (const auto borrowed = is_header(file) ? borrow_command(database.commands, file) : std::nullopt)
        work.borrowed.push_back(*borrowed);
    }
  }
}

}  // namespace

Work plan_work(const Options& options, Config& config) {
  const std::vector<Database> databases = load_databases(options);
  config.checkout = checkout_of(options, config, databases);
  Work work;
  work.is_whole = options.files.empty();
  if (options.changed_since) work.changed = files_changed_since(config.checkout, *options.changed_since);
  Names files = named_files(options.files, config);
  if (databases.empty() && work.is_whole && work.changed) {
    llvm::copy_if(*work.changed, std::back_inserter(files), [&](const std::string& file) {
      return config.checkout.holds(file) && !config.excludes(file) && llvm::sys::fs::is_regular_file(file);
    });
  }
  databases.empty() ? plan_with_flags(options, files, config, work)
                    : plan_with_databases(databases, files, config, work);
  if (work.is_whole && work.commands.empty() && !(work.changed && databases.empty()))
    throw Error("there is no C++ file to check");

  work.cache_folder = options.cache_folder;
  if (work.cache_folder.empty() && !databases.empty())
    work.cache_folder = databases.front().folder + "/.label-lint-cache";
  if (options.no_cache) work.cache_folder.clear();
  return work;
}

}  // namespace label_lint
