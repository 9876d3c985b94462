#pragma once

// What is wrong with a profile, in one line each. With several processes, a line says whose it is.

#include "model/profile.hpp"

namespace ksparse::prof {

/// A partial run, kernels and sections that never ended, folded paths, and times taken without fences.
std::vector<std::string> caveats(const Profile& profile);

/// Regions left open, extra pops, and regions nested too deep to record.
std::vector<std::string> unbalanced_regions(const Profile& profile);

}  // namespace ksparse::prof
