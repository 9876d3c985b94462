#pragma once

#include <ksparse/io/host_matrix.hpp>

#include <cstdint>
#include <functional>
#include <iosfwd>
#include <limits>
#include <optional>
#include <string>

namespace ksparse {

/// What the caller's index types can hold. A file that declares more is refused before anything is allocated.
struct ReadLimits {
  std::int64_t max_dimension = std::numeric_limits<std::int64_t>::max();
  std::int64_t max_entries = std::numeric_limits<std::int64_t>::max();
};

/// Reads a matrix in Matrix Market, Harwell-Boeing, Rutherford-Boeing or PETSc's formats, or as triplets,
/// plain or gzipped; the content decides which. Zeros that a sparse file stores are kept, those of a dense
/// file are not. Throws an `Error` that names the file, the line and the cause.
HostMatrix read_host_matrix(const std::string& path, const ReadLimits& limits = {});

struct HostSystem {
  HostMatrix matrix;
  std::optional<HostArray> rhs;
};

/// The same, with the right-hand side that a PETSc binary, AMGX or Lis file holds beside its matrix.
HostSystem read_host_system(const std::string& path, const ReadLimits& limits = {});

/// Reads a file as a dense array. Numbers without a header are its columns, never triplets. Of a file that
/// holds a matrix and a right-hand side, it reads the right-hand side.
HostArray read_host_array(const std::string& path, const ReadLimits& limits = {});

/// Write Matrix Market files that read back to the same bits, gzipped if `path` ends in ".gz".
/// An existing file is replaced only once the new one is whole.
void write_host_matrix(const std::string& path, const HostMatrix& matrix);
void write_host_array(const std::string& path, const HostArray& array);

namespace detail {

/// Sees the shape that a file declares, before memory is taken for it, and may throw.
using ShapeCheck = std::function<void(std::int64_t rows, std::int64_t cols)>;
HostArray read_host_array(const std::string& path, const ReadLimits& limits, const ShapeCheck& check);

/// Gives `path` what `write` puts in the stream, gzipped if `path` ends in ".gz". If writing fails or `write`
/// throws, an existing file stays as it was. Pipes, devices and open descriptors are written in place.
void replace_file(const std::string& path, const std::function<void(std::ostream&)>& write);

}  // namespace detail
}  // namespace ksparse
