#pragma once

#include "frontend/parse.hpp"

namespace label_lint {

/// Turns a command of g++, clang, nvcc or nvcc_wrapper, behind any launchers and with any response files,
/// into one that makes Clang parse the same code. Only flags that bear on parsing are kept.
Command for_clang(const Command& original, const std::string& resource_folder);

}  // namespace label_lint
