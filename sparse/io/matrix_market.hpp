#pragma once

#include <ksparse/io/matrix_file.hpp>

namespace ksparse::detail {

bool is_matrix_market_banner(std::string_view line);

/// Reads the header that starts with `banner`, the line that `input` last returned.
MatrixFile open_matrix_market(TextInput& input, std::string_view banner);

}  // namespace ksparse::detail
