#include "model/output.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <filesystem>

namespace ksparse::prof {
namespace {

namespace fs = std::filesystem;

std::optional<int> number_in(const char* variable) {
  const char* text = std::getenv(variable);
  int number = -1;
  if (text != nullptr) std::from_chars(text, text + std::strlen(text), number);
  return number >= 0 ? std::optional(number) : std::nullopt;
}

bool write_file(const std::string& path, const char* mode, const std::string& content) {
  std::FILE* file = std::fopen(path.c_str(), mode);
  if (file == nullptr) return false;
  const bool is_written = std::fwrite(content.data(), 1, content.size(), file) == content.size();
  return std::fclose(file) == 0 && is_written;
}

}  // namespace

std::optional<int> launcher_rank() {
  for (const char* name : {"OMPI_COMM_WORLD_RANK", "PMIX_RANK", "PMI_RANK", "MV2_COMM_WORLD_RANK",
                           "PALS_RANKID", "FLUX_TASK_RANK"}) {
    if (const auto rank = number_in(name)) return rank;
  }
  // A batch script has a SLURM_PROCID too, but is no rank.
  return number_in("SLURM_STEP_NUM_TASKS") > 1 ? number_in("SLURM_PROCID") : std::nullopt;
}

std::string output_path(const std::string& pattern) {
  const std::optional<int> rank = launcher_rank();
  std::string path;
  for (std::size_t at = 0; at < pattern.size(); ++at) {
    const std::string pair = pattern.substr(at, 2);
    if (pair == "%r" || pair == "%p") {
      path += std::to_string(pair == "%r" ? rank.value_or(0) : getpid());
      ++at;
    } else {
      path += pattern[at];
    }
  }
  if (!rank || path != pattern || path.empty() || is_stream(path)) return path;
  return fs::path(path)
      .replace_extension(fmt::format(".{}{}", *rank, fs::path(path).extension().string()))
      .string();
}

bool is_stream(const std::string& path) {
  std::error_code ignored;
  return fs::is_other(path, ignored) || path == "/dev/stdout" || path == "/dev/stderr" ||
         path.rfind("/dev/fd/", 0) == 0;
}

void save(const std::string& path, const std::string& content) {
  int error = 0;
  if (is_stream(path)) {
    if (write_file(path, "a", content)) return;
    error = errno;
  } else {
    std::error_code ignored;
    const fs::path real = fs::canonical(path, ignored);
    const std::string file = real.empty() ? path : real.string();
    const std::string temporary = fmt::format("{}.{}.tmp", file, getpid());
    if (write_file(temporary, "wx", content)) {
      if (!real.empty()) fs::permissions(temporary, fs::status(real, ignored).permissions(), ignored);
      if (std::rename(temporary.c_str(), file.c_str()) == 0) return;
    }
    error = errno;
    if (error != EEXIST) std::remove(temporary.c_str());
  }
  throw std::runtime_error(path + ": cannot write: " + std::generic_category().message(error));
}

}  // namespace ksparse::prof
