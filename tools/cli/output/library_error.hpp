#pragma once

#include "request.hpp"

namespace ksparse::cli {

/// A ksparse::Error's message without the library's name, and with the flag or the file in place of the
/// function and its argument.
std::string describe_library_error(const Request& request, const std::string& message);

}  // namespace ksparse::cli
