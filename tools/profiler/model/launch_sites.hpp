#pragma once

#include "model/profile.hpp"
#include "model/symbols.hpp"

namespace ksparse::prof {

/// A kernel's node, with what the plug-in saw when it was launched.
struct Launch {
  std::size_t node = 0;
  std::string name;  ///< as Kokkos gave it
  std::vector<Frame> frames;
};

/// Sets the location of each unlabelled kernel, and marks those that only their stack shows to be unlabelled.
void locate_launches(const std::vector<Launch>& launches, std::vector<Node>& nodes);

}  // namespace ksparse::prof
