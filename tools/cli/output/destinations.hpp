#pragma once

// The files that a command writes. Each replaces an older one only once it is whole.

#include "request.hpp"

namespace ksparse::cli {

/// Refuses, before any work, a file that cannot be written or that would replace the matrix or another
/// output.
void check_destinations(const Request& request);

void write_text(const std::string& path, const std::string& text);

/// Writes rows counted from 0 as a Matrix Market array of integers counted from 1.
void write_rows(const std::string& path, const std::vector<int>& rows);

}  // namespace ksparse::cli
