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

bool is_cxx_source(llvm::StringRef path) {
  return llvm::is_contained({".cpp", ".cc", ".cxx", ".c++", ".C", ".cu"}, llvm::sys::path::extension(path));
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

/// For a header: the command of the source file whose path starts most like its own.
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

std::vector<Command> from_databases(const Options& options, const Names& files, const Config& config) {
  std::vector<Command> selected;
  std::set<std::string> served;
  for (const std::string& folder :
       options.build_folders.empty() ? Names{nearest_database(options)} : options.build_folders) {
    const std::vector<Command> commands = commands_of(*load_database(folder));
    for (const Command& command : commands) {
      const std::string path = real_path(command.file);
      const bool wanted = is_cxx_source(path) && !config.excludes(path);
      bool chosen = files.empty() && wanted;
      for (const std::string& file : files) {
        if (file != path && !(wanted && is_within(path, file))) continue;
        served.insert(file);
        chosen = true;
      }
      if (chosen) selected.push_back(command);
    }
    for (const std::string& file : files) {
      if (const auto borrowed = is_header(file) ? borrow_command(commands, file) : std::nullopt) {
        served.insert(file);
        selected.push_back(*borrowed);
      }
    }
  }
  for (const std::string& file : files) {
    if (served.count(file) == 0) throw Error("the compile database has no command for " + file);
  }
  return selected;
}

}  // namespace

std::vector<Command> select_commands(const Options& options, const Config& config) {
  Names files;
  for (const std::string& file : options.files) {
    if (!llvm::sys::fs::exists(file)) throw Error(file + " does not exist");
    if (!llvm::is_contained(files, real_path(file))) files.push_back(real_path(file));
  }
  std::vector<Command> commands;
  if (options.build_folders.empty() && options.compiler_flags) {
    for (const std::string& file : files) {
      if (llvm::sys::fs::is_directory(file))
        throw Error(file + " is a folder; that needs a compile database (-p)");
      commands.push_back({real_path("."), file, {}});
    }
  } else {
    commands = from_databases(options, files, config);
  }
  if (commands.empty()) throw Error("there is no C++ file to check");
  for (Command& command : commands)
    llvm::append_range(command.arguments, options.compiler_flags.value_or(Names()));
  return commands;
}

}  // namespace label_lint
