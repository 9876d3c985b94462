#pragma once

#include <vector>

#include "model/location.hpp"

namespace label_lint {

/// The ordered `edits` of one file, with the lines that they touch laid out by the nearest `.clang-format`.
/// Without one they stay as they are.
std::vector<Edit> formatted(const std::string& text, std::vector<Edit> edits);

}  // namespace label_lint
