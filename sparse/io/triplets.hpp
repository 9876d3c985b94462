#pragma once

#include <ksparse/io/number_lines.hpp>

namespace ksparse::detail {

/// Reads lines of row, column and value, from the current line on: as MATLAB's spconvert takes them, as MFEM
/// and PETSc's MATLAB viewer write them, or after the four bounds of hypre's IJ format.
MatrixFile open_triplets(NumberLines& lines, const ReadLimits& limits);

}  // namespace ksparse::detail
