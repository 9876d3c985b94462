#pragma once

#include "model/config.hpp"
#include "model/facts.hpp"

namespace label_lint {

/// Lexes a file without preprocessing it. This finds comments and says what skipped branches hold; no finding
/// about code comes from it.
Tokens scan_tokens(std::string_view path, const std::string& text, const Config& config);

}  // namespace label_lint
