#pragma once

// Labels whose options are chosen at run time.

#include <string>

namespace ksparse::detail {

/// "name[option,option]" without the null options. The arguments must be string literals: each label is built
/// once, found again by their addresses, and kept for good.
const std::string& label(const char* name, const char* first, const char* second = nullptr,
                         const char* third = nullptr);

}  // namespace ksparse::detail
