#pragma once

#include "model/config.hpp"
#include "model/facts.hpp"

namespace label_lint {

/// Lexes a file without preprocessing it. This finds comments and says what skipped branches hold; no finding
/// about code comes from it.
Tokens scan_tokens(std::string_view path, const std::string& text, const Config& config);

/// What a file's tokens say of its ties to other files, without parsing it.
struct Outline {
  Names includes;                     ///< as written, without the quotes
  std::set<std::string> definitions;  ///< `name` or `Scope::name` of what looks like a function with a body
};
Outline outline_of(const std::string& text);

}  // namespace label_lint
