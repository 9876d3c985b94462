#pragma once

#include <ksparse/io/matrix_file.hpp>

namespace ksparse::detail {

/// Whether a file starts with a Mat or a Vec in PETSc's binary format.
bool is_petsc_binary(std::string_view start);

/// Opens the Mat among the file's first two objects, with a Vec of as many rows as its right-hand side; or
/// else the first Vec.
MatrixFile open_petsc_binary(TextInput& input, const ReadLimits& limits);

}  // namespace ksparse::detail
