#include "model/symbols.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cerrno>
#include <fstream>
#include <optional>
#include <sstream>

namespace ksparse::prof {
namespace {

// What addr2line prints for the addresses, one a line, of a file.
std::optional<std::string> ask_addr2line(const std::string& file, const std::string& addresses) {
  const int input = memfd_create("addresses", MFD_CLOEXEC);
  const int output = memfd_create("lines", MFD_CLOEXEC);
  posix_spawn_file_actions_t actions;
  posix_spawn_file_actions_init(&actions);
  posix_spawn_file_actions_adddup2(&actions, input, STDIN_FILENO);
  posix_spawn_file_actions_adddup2(&actions, output, STDOUT_FILENO);
  posix_spawn_file_actions_addopen(&actions, STDERR_FILENO, "/dev/null", O_WRONLY, 0);
  const std::string exe = "--exe=" + file;
  const std::array<const char*, 7> words{"addr2line",  "--addresses", "--functions", "--inlines",
                                         "--demangle", exe.c_str(),   nullptr};
  pid_t child = 0;
  const bool is_started =
      pwrite(input, addresses.data(), addresses.size(), 0) == static_cast<ssize_t>(addresses.size()) &&
      posix_spawnp(&child, words[0], &actions, nullptr, const_cast<char* const*>(words.data()), environ) == 0;
  posix_spawn_file_actions_destroy(&actions);
  while (is_started && waitpid(child, nullptr, 0) < 0 && errno == EINTR) continue;
  std::ostringstream text;
  text << std::ifstream(fmt::format("/proc/self/fd/{}", output)).rdbuf();
  close(input);
  close(output);
  return is_started ? std::optional(text.str()) : std::nullopt;
}

// `place` is "file:12", perhaps with a discriminator after it, or has ? or 0 for the line.
Frame frame_of(const std::string& function, const std::string& place, std::uint64_t address) {
  const std::size_t colon = place.rfind(':');
  const auto line =
      colon == std::string::npos ? 0 : static_cast<int>(std::strtol(&place[colon + 1], nullptr, 10));
  return {function == "??" ? "" : function, line > 0 ? place.substr(0, colon) : "", line, address};
}

}  // namespace

bool Symbols::learn(const std::vector<Stack>& stacks) {
  std::map<std::string, std::string> questions;
  for (const Stack& stack : stacks) {
    for (const Address& address : stack) {
      if (frames_.try_emplace(address).second)
        questions[address.first] += fmt::format("{:#x}\n", address.second);
    }
  }
  for (const auto& [file, addresses] : questions) {
    const auto answer = ask_addr2line(file, addresses);
    if (!answer) return false;
    std::istringstream lines(*answer);
    std::uint64_t address = 0;
    for (std::string line, place; std::getline(lines, line);) {
      if (line.rfind("0x", 0) == 0) {
        address = std::strtoull(line.c_str(), nullptr, 16);
      } else if (std::getline(lines, place)) {
        frames_[{file, address}].push_back(frame_of(line, place, address));
      }
    }
  }
  return true;
}

std::vector<Frame> Symbols::frames_of(const Stack& stack) const {
  std::vector<Frame> frames;
  for (const Address& address : stack) {
    const auto known = frames_.find(address);
    if (known == frames_.end() || known->second.empty()) break;
    frames.insert(frames.end(), known->second.begin(), known->second.end());
  }
  return frames;
}

}  // namespace ksparse::prof
