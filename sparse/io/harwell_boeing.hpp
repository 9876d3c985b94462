#pragma once

#include <ksparse/io/matrix_file.hpp>

// Harwell-Boeing files, and the Rutherford-Boeing files that succeeded them.
namespace ksparse::detail {

/// Whether `line` can be a header's third: a type such as RUA, then the size.
bool is_harwell_boeing_type_line(std::string_view line);

/// Reads the rest of the header whose second and third lines are given; `input` last returned the third.
MatrixFile open_harwell_boeing(TextInput& input, std::string_view line_counts, std::string_view type_line);

}  // namespace ksparse::detail
