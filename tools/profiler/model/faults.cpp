#include "model/faults.hpp"

#include <fmt/core.h>

namespace ksparse::prof {
namespace {

std::string owner(const Profile& profile, const Process& process) {
  if (process.rank) return fmt::format("rank {}: ", *process.rank);
  return profile.size() > 1 ? process.program + ": " : "";
}

// The names of the open regions, or of all else that is open: outermost first, with how often each is open.
std::vector<std::string> open_names(const Process& process, bool of_regions) {
  std::vector<std::string> names;
  std::map<std::string, int> counts;
  for (const Node& node : process.nodes) {
    if (node.is_open && (node.kind == Kind::region) == of_regions && counts[node.name]++ == 0)
      names.push_back(node.name);
  }
  for (std::string& name : names) {
    if (const int count = counts[name]; count > 1) name += fmt::format(" ({} times)", count);
  }
  return names;
}

}  // namespace

std::vector<std::string> caveats(const Profile& profile) {
  std::vector<std::string> lines;
  for (const Process& process : profile) {
    if (process.is_partial()) {
      const std::string how =
          process.ended == "exit" ? "exited without Kokkos::finalize" : "was stopped by " + process.ended;
      lines.push_back(fmt::format("{}partial profile: the program {}", owner(profile, process), how));
    }
    for (const std::string& name : open_names(process, false)) {
      lines.push_back(fmt::format("{}still running: {}", owner(profile, process), name));
    }
    for (const Section& section : process.sections) {
      if (section.is_open)
        lines.push_back(fmt::format("{}section never stopped: {}", owner(profile, process), section.name));
    }
    if (process.folded_calls > 0) {
      lines.push_back(fmt::format("{}more than {} call paths: {} calls of further ones count under {}",
                                  owner(profile, process), most_paths, process.folded_calls, folded_name));
    }
    if (process.lacks_symboliser)
      lines.emplace_back("cannot run addr2line, so unlabelled kernels have no location; install binutils");
  }
  if (std::any_of(profile.begin(), profile.end(),
                  [](const Process& process) { return !process.is_fenced; })) {
    lines.emplace_back("recorded without fences: a GPU kernel's time is only that of its launch");
  }
  return lines;
}

std::vector<std::string> unbalanced_regions(const Profile& profile) {
  std::vector<std::string> lines;
  for (const Process& process : profile) {
    const std::string whose = owner(profile, process);
    for (const std::string& name : open_names(process, true))
      lines.push_back(fmt::format("{}open region: {}", whose, name));
    if (process.extra_pops > 0) {
      lines.push_back(fmt::format("{}extra pops, with no region open: {}", whose, process.extra_pops));
    }
    if (process.too_deep_regions > 0) {
      lines.push_back(
          fmt::format("{}regions nested too deep to record: {}", whose, process.too_deep_regions));
    }
  }
  return lines;
}

}  // namespace ksparse::prof
