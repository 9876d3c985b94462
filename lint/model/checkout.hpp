#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace label_lint {

/// Tells the project's own files from those of its dependencies.
struct Checkout {
  std::string root;
  bool has_git = false;
  std::vector<std::string> adopted;  ///< files and folders that the user named, and that would not count

  /// Whether the file lies under the root, and in no submodule, fetched dependency or copy of Kokkos. Only
  /// such files are edited.
  bool holds(std::string_view path) const;

  /// Whether the file gets findings. Without git the root is a guess, so of the files outside it only
  /// installed ones are a dependency's.
  bool owns(std::string_view path) const;

  /// Whether the file lies under the root, but in a dependency.
  bool is_vendored(std::string_view path) const;
};

/// The checkout of a project with these source files, which is worked on from the folder `start`.
Checkout find_checkout(const std::string& start, const std::vector<std::string>& sources);

}  // namespace label_lint
