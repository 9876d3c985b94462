#pragma once

#include <fmt/core.h>

#include <stdexcept>

namespace ksparse::cli {

/// Ends the run with one line on standard error, and exit status 2.
template <class... Arguments>
[[noreturn]] void fail(const char* format, const Arguments&... arguments) {
  throw std::runtime_error(fmt::vformat(format, fmt::make_format_args(arguments...)));
}

}  // namespace ksparse::cli
