#include "driver/commands.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/ADT/STLExtras.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

#include "frontend/tokens.hpp"
#include "model/files.hpp"

namespace label_lint {
namespace {

namespace tooling = clang::tooling;

constexpr const char* database_name = "compile_commands.json";

std::unique_ptr<tooling::CompilationDatabase> load_database(const std::string& folder) {
  const std::string path = llvm::sys::fs::is_regular_file(folder) ? folder : folder + "/" + database_name;
  if (!llvm::sys::fs::exists(path)) {
    throw Error(path + " does not exist; configure the build with -DCMAKE_EXPORT_COMPILE_COMMANDS=ON");
  }
  std::string cause;
  auto database =
      tooling::JSONCompilationDatabase::loadFromFile(path, cause, tooling::JSONCommandLineSyntax::Gnu);
  if (!database) throw Error("cannot read " + path + ": " + cause);
  return database;
}

/// Without `-p` or `--`: the nearest database above the first file, or in a `build` folder there.
std::string nearest_database(const Options& options) {
  const std::string start = real_path(options.files.empty() ? "." : options.files.front());
  for (const std::string& name : {std::string(database_name), std::string("build/") + database_name}) {
    if (const auto path = find_upwards(start, name)) return *path;
  }
  throw Error("found no compile_commands.json; name a build folder with -p, or give compiler flags after --");
}

/// A unity file only includes other sources, and stands for those.
Names sources_of(const Command& command) {
  const std::string path = real_path(command.file);
  // A database also lists sources that the build has yet to generate.
  if (!is_cxx_source(path) || !llvm::sys::fs::is_regular_file(path)) return {path};
  const Outline outline = outline_of(read_file(path));
  Names sources;
  for (const std::string& name : llvm::make_filter_range(outline.includes, is_cxx_source)) {
    for (const llvm::StringRef folder :
         {llvm::sys::path::parent_path(path), llvm::StringRef(command.directory)}) {
      llvm::SmallString<256> included(name);
      if (llvm::sys::path::is_relative(name)) included = (folder + "/" + name).str();
      if (!llvm::sys::fs::is_regular_file(included)) continue;
      sources.push_back(real_path(included.str().str()));
      break;
    }
  }
  if (sources.empty() || !outline.definitions.empty()) sources.insert(sources.begin(), path);
  return sources;
}

std::vector<Command> commands_of(const tooling::CompilationDatabase& database) {
  std::vector<Command> commands;
  for (tooling::CompileCommand& entry : database.getAllCompileCommands()) {
    const bool absolute = llvm::sys::path::is_absolute(entry.Filename);
    const std::string directory = real_path(entry.Directory);
    commands.push_back({directory, absolute ? entry.Filename : directory + "/" + entry.Filename,
                        std::move(entry.CommandLine)});
    commands.back().sources = sources_of(commands.back());
  }
  return commands;
}

}  // namespace

std::optional<Command> borrow_command(const std::vector<Command>& commands, const std::string& header) {
  const auto likeness = [&](const Command& command) {
    const std::string& path = command.sources.front();
    return is_cxx_source(path)
               ? std::mismatch(header.begin(), header.end(), path.begin(), path.end()).first - header.begin()
               : 0;
  };
  const auto best = llvm::max_element(
      commands, [&](const Command& a, const Command& b) { return likeness(a) < likeness(b); });
  return best == commands.end() ? std::nullopt
                                : std::optional(Command{best->directory, header, best->arguments});
}

std::vector<Database> load_databases(const Options& options) {
  if (options.build_folders.empty() && options.compiler_flags) return {};
  std::vector<Database> databases;
  for (const std::string& given :
       options.build_folders.empty() ? Names{nearest_database(options)} : options.build_folders) {
    const std::string path = real_path(given);
    databases.push_back({llvm::sys::fs::is_directory(path) ? path : llvm::sys::path::parent_path(path).str(),
                         commands_of(*load_database(given))});
    for (Command& command : databases.back().commands)
      llvm::append_range(command.arguments, options.compiler_flags.value_or(Names()));
  }
  return databases;
}

}  // namespace label_lint
