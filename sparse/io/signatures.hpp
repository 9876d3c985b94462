#pragma once

#include <string_view>

namespace ksparse::detail {

/// For the first bytes of a file that no reader takes: what it is, and how to convert it. Otherwise null.
const char* why_unreadable(std::string_view start);

}  // namespace ksparse::detail
