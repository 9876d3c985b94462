#include "model/launch_sites.hpp"

#include "host_facts.hpp"
#include "model/names.hpp"

#include <fmt/core.h>

#include <filesystem>
#include <set>

namespace ksparse::prof {
namespace {

bool mentions(const std::string& text, const std::string& part) {
  return text.find(part) != std::string::npos;
}

bool is_in_kokkos(const Frame& frame) {
  const std::string file = std::filesystem::path(frame.file).filename();
  const auto starts_function = [&](const char* start) { return frame.function.rfind(start, 0) == 0; };
  // The demangler leaves a very long name as it is.
  return file.rfind("Kokkos_", 0) == 0 || function_name(frame.function).rfind("Kokkos::", 0) == 0 ||
         starts_function("_ZN6Kokkos") || starts_function("_ZNK6Kokkos");
}

// `launcher` is the function of Kokkos that the program called.
bool shows_missing_label(const Frame& launcher, const std::string& name) {
  if (function_name(launcher.function).rfind("Kokkos::parallel_", 0) != 0) return false;
  const std::size_t slash = name.find('/');
  if (!names_type(launcher.function, name.substr(0, slash))) return false;
  if (slash != std::string::npos) return names_type(launcher.function, name.substr(slash + 1));
  // A program may well label a kernel with its functor's name, so the overload must be one without a label.
  return !mentions(launcher.function, "basic_string") && !mentions(launcher.function, "std::string") &&
         !mentions(launcher.function, "char const*");
}

// A template that is instantiated for the kernel is a wrapper, and the launch is its caller's.
bool is_wrapper(const Frame& frame, const Node& node) {
  const std::string arguments = own_template_arguments(frame.function);
  if (mentions(node.name, "lambda")) return mentions(arguments, "lambda");
  return names_type(arguments, node.name.substr(0, node.name.find_first_of("</")));
}

}  // namespace

void locate_launches(const std::vector<Launch>& launches, std::vector<Node>& nodes) {
  using Sites = std::set<std::uint64_t>;
  std::map<std::pair<std::string, std::string>, Sites> sites;  // without a line: by kernel and function
  std::vector<std::tuple<Node*, const Sites*, std::uint64_t>> without_line;
  for (const Launch& launch : launches) {
    Node& node = nodes[launch.node];
    const auto end = launch.frames.end();
    auto caller = std::find_if_not(launch.frames.begin(), end, is_in_kokkos);
    if (caller != launch.frames.begin()) node.is_unlabelled |= shows_missing_label(caller[-1], launch.name);
    if (!node.is_unlabelled || caller == end) continue;
    while (caller + 1 != end && is_wrapper(*caller, node)) ++caller;
    if (caller->line > 0) {
      const std::string file = std::filesystem::path(caller->file).lexically_normal();
      node.location = fmt::format("{}:{}", detail::without_private_names(file), caller->line);
    } else if (!caller->function.empty()) {
      node.location = function_name(caller->function);
      Sites& siblings = sites[{launch.name, caller->function}];
      siblings.insert(caller->address);
      without_line.emplace_back(&node, &siblings, caller->address);
    }
  }
  for (const auto& [node, siblings, address] : without_line) {
    if (siblings->size() > 1)
      node->location += fmt::format("#{}", 1 + std::distance(siblings->begin(), siblings->find(address)));
  }
}

}  // namespace ksparse::prof
