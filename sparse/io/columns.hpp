#pragma once

#include <ksparse/io/number_lines.hpp>

namespace ksparse::detail {

/// Reads plain columns of numbers, from the current line on, as vectors.
MatrixFile open_columns(NumberLines& lines, const ReadLimits& limits);

}  // namespace ksparse::detail
