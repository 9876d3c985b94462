#pragma once

#include "request.hpp"

namespace ksparse::cli {

/// Reads the words after the program's name. Gives nothing if they ask for help, which it prints.
std::optional<Request> parse_arguments(const std::vector<std::string>& words);

}  // namespace ksparse::cli
