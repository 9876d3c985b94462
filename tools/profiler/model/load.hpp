#pragma once

#include "model/profile.hpp"

namespace ksparse::prof {

/// Reads stored profiles, and gives unnamed kernels readable names and locations. Throws a std::runtime_error
/// that names the file if one is damaged or of a newer format.
Profile load_profiles(const std::vector<std::string>& paths);

/// `text` as a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_string(const std::string& text);

}  // namespace ksparse::prof
