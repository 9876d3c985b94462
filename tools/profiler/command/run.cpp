#include "command/child.hpp"
#include "command/commands.hpp"
#include "model/load.hpp"

#include <fmt/core.h>

#include <cstdlib>
#include <filesystem>

namespace ksparse::prof {
namespace {

namespace fs = std::filesystem;

// Found from this program's own place, in a build folder or an installation.
std::string plugin_path() {
  const fs::path programs = fs::read_symlink("/proc/self/exe").parent_path();
  for (const char* libraries : {"../lib", KSPARSE_PROF_BIN_TO_LIB}) {
    const fs::path path = (programs / libraries / "libksparse_prof.so").lexically_normal();
    if (fs::exists(path)) return path;
  }
  throw std::runtime_error("libksparse_prof.so is not in " +
                           (programs / KSPARSE_PROF_BIN_TO_LIB).lexically_normal().string());
}

// Where the profiled processes leave their snapshots. Beside the output, it shows at once that the output can
// be written, and ranks on other machines can reach it.
class Collection {
 public:
  explicit Collection(const std::string& output) {
    const bool is_beside = !output.empty() && !is_stream(output);
    if (is_beside && fs::is_directory(output))
      throw std::runtime_error(output + ": cannot write: this is a folder");
    const fs::path parent =
        is_beside ? fs::absolute(output).parent_path() : fs::absolute(fs::temp_directory_path());
    folder_ = parent / ".ksparse-prof-XXXXXX";
    if (mkdtemp(folder_.data()) == nullptr) {
      const std::string cause = std::generic_category().message(errno);
      throw std::runtime_error((is_beside ? output : parent.string()) + ": cannot write: " + cause);
    }
  }
  ~Collection() {
    std::error_code ignored;
    if (!is_kept_) fs::remove_all(folder_, ignored);
  }
  Collection(const Collection&) = delete;
  Collection& operator=(const Collection&) = delete;

  const std::string& folder() const { return folder_; }
  void keep() { is_kept_ = true; }

  std::vector<std::string> files(const char* extension) const {
    std::vector<std::string> paths;
    for (const auto& entry : fs::directory_iterator(folder_)) {
      if (entry.path().extension() == extension) paths.push_back(entry.path());
    }
    std::sort(paths.begin(), paths.end());
    return paths;
  }

 private:
  std::string folder_;
  bool is_kept_ = false;
};

void set_environment(const RunOptions& options, const std::string& folder) {
  // Kokkos 3.4 reads only the first. Later ones prefer the second, and abort if the two differ.
  const std::string plugin = plugin_path();
  setenv("KOKKOS_PROFILE_LIBRARY", plugin.c_str(), 1);
  setenv("KOKKOS_TOOLS_LIBS", plugin.c_str(), 1);
  setenv(variable::collect, folder.c_str(), 1);
  if (options.is_traced || options.format == "trace") setenv(variable::trace, "1", 1);
  if (options.trace_limit != default_trace_limit)
    setenv(variable::trace_limit, std::to_string(options.trace_limit).c_str(), 1);
  if (options.is_unfenced) setenv(variable::fence, "0", 1);
}

void report(const Collection& collection, const RunOptions& options, const std::string& output) {
  const std::vector<std::string> files = collection.files(".json");
  if (const std::size_t lost = collection.files(".part").size(); lost > 0) {
    fmt::print(stderr,
               "ksparse-prof: no profile came from {} process(es) that loaded the plug-in: killed outright, "
               "ended by _exit, or still running\n",
               lost);
  } else if (files.empty()) {
    fmt::print(stderr,
               "ksparse-prof: the plug-in was never loaded, so there is no profile. Does the program call "
               "Kokkos::initialize, in a Kokkos built with Kokkos_ENABLE_LIBDL?\n");
  }
  if (files.empty()) return;
  Profile profile = load_profiles(files);
  for (Process& process : profile) process.run = 0;
  if (!output.empty()) save(output, render(profile, "json"));
  if (is_worth_printing(profile, !output.empty()))
    fmt::print(stderr, "{}", render(profile, options.format, options.grouping, options.selection));
}

}  // namespace

int run(const RunOptions& options) {
  const std::string output = output_path(options.output);
  int status = 0;
  {
    Collection collection(output);
    set_environment(options, collection.folder());
    status = run_child(options.command);
    try {
      report(collection, options, output);
    } catch (const std::exception& error) {
      collection.keep();
      fmt::print(stderr, "ksparse-prof: {}; what was recorded is kept in {}\n", error.what(),
                 collection.folder());
      if (status == 0) return 2;
    }
  }
  return end_like(status);
}

}  // namespace ksparse::prof
