#include "driver/commands.hpp"

#include <clang/Tooling/JSONCompilationDatabase.h>
#include <llvm/Support/FileSystem.h>
#include <llvm/Support/Path.h>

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

std::vector<Command> commands_of(const tooling::CompilationDatabase& database) {
  std::vector<Command> commands;
  for (tooling::CompileCommand& entry : database.getAllCompileCommands()) {
    const bool absolute = llvm::sys::path::is_absolute(entry.Filename);
    const std::string directory = real_path(entry.Directory);
    commands.push_back({directory, absolute ? entry.Filename : directory + "/" + entry.Filename,
                        std::move(entry.CommandLine)});
  }
  return commands;
}

}  // namespace

std::optional<Command> borrow_command(const std::vector<Command>& commands, const std::string& header) {
  const auto likeness = [&](const Command& command) {
    const std::string path = real_path(command.file);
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
