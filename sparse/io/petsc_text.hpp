#pragma once

#include <ksparse/io/number_lines.hpp>

// What PETSc's default viewer prints for a sparse Mat: "row 0: (0, 4.)  (1, 1.)".
namespace ksparse::detail {

bool is_petsc_row(std::string_view line);

/// Reads the rows from the current line on. The matrix is square, unless a column lies beyond that.
MatrixFile open_petsc_text(NumberLines& lines, const ReadLimits& limits);

}  // namespace ksparse::detail
