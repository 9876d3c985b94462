#include "output/library_error.hpp"

#include <fmt/core.h>

#include <regex>

namespace ksparse::cli {
namespace {

/// What gave a library function's argument on the command line.
std::string source_of(const Request& request, const std::string& argument) {
  if (argument == "a") return request.matrix;
  if (argument == "name") return request.matrix + ": NAME";
  if (argument == "size") return request.matrix + ": SIZE";
  constexpr std::string_view options = "options.";
  if (argument.rfind(options, 0) != 0) return argument;
  std::string flag = "--" + argument.substr(options.size());
  std::replace(flag.begin(), flag.end(), '_', '-');
  const std::pair<const char*, Path> files[] = {{"--colours", request.smoother.colours},
                                                {"--coordinates", request.multigrid.coordinates},
                                                {"--near-null-space", request.multigrid.near_null_space},
                                                {"--null-space", request.null_space.value_or("constant")}};
  for (const auto& [name, path] : files) {
    if (name == flag && path) return flag + ' ' + *path;
  }
  return flag;
}

}  // namespace

std::string describe_library_error(const Request& request, const std::string& message) {
  // "ksparse::FUNCTION: ARGUMENT[, row N]: CAUSE", "ksparse: CAUSE", or a file's error, which has no prefix.
  const std::regex prefix(R"(ksparse(?:::\S+: ([^:]+?)(?:, row (\d+))?)?: )");
  std::smatch parts;
  if (!std::regex_search(message, parts, prefix, std::regex_constants::match_continuous)) return message;
  if (!parts[1].matched) return parts.suffix();
  const std::string row = parts[2].matched ? fmt::format(", row {}", std::stoll(parts[2]) + 1) : "";
  return fmt::format("{}{}: {}{}", source_of(request, parts[1]), row, parts.suffix().str(),
                     parts[1] == "options.colours" ? ", counted from 0" : "");
}

}  // namespace ksparse::cli
