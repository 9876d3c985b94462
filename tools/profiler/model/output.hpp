#pragma once

// Where profiles and reports go. The plug-in and the command share this.

#include <optional>
#include <string>

namespace ksparse::prof {

/// The plug-in's options, which it takes from the environment.
namespace variable {
inline constexpr const char* output = "KSPARSE_PROF_OUTPUT";
inline constexpr const char* format = "KSPARSE_PROF_FORMAT";
inline constexpr const char* top = "KSPARSE_PROF_TOP";
inline constexpr const char* trace = "KSPARSE_PROF_TRACE";
inline constexpr const char* trace_limit = "KSPARSE_PROF_TRACE_LIMIT";
inline constexpr const char* fence = "KSPARSE_PROF_FENCE";
/// Set by `ksparse-prof run`: each process leaves NAME.json there, or only NAME.part if it is killed
/// outright.
inline constexpr const char* collect = "KSPARSE_PROF_COLLECT";
}  // namespace variable

inline constexpr std::size_t default_trace_limit = 200'000;
inline constexpr std::size_t largest_trace_limit = 100'000'000;

/// This process's MPI rank, from its launcher's environment.
std::optional<int> launcher_rank();

/// `pattern` with the rank for %r and the process id for %p. Under a launcher, a pattern with neither gets
/// the rank before its extension.
std::string output_path(const std::string& pattern);

/// Whether `path` is a pipe, a device or an open descriptor, which are written in place.
bool is_stream(const std::string& path);

/// Replaces a file only once the new one is whole. Throws a std::runtime_error that names it.
void save(const std::string& path, const std::string& content);

}  // namespace ksparse::prof
