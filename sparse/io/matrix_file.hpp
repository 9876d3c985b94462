#pragma once

#include <ksparse/io/text_input.hpp>

#include <complex>
#include <cstdint>
#include <functional>
#include <string_view>

// What the readers of all formats have in common.
namespace ksparse::detail {

enum class Field { pattern, real, complex };
enum class Symmetry { general, symmetric, skew, hermitian };

struct MatrixHeader {
  std::int64_t rows = 0;
  std::int64_t cols = 0;
  std::int64_t stored = 0;  ///< entries in the file, before symmetry is expanded
  Field field = Field::real;
  Symmetry symmetry = Symmetry::general;
  bool is_dense = false;
  std::int64_t size_line = 0;
};

/// Takes each stored entry. Its indices count from 0 and lie inside the matrix.
using EntrySink = std::function<void(std::int64_t row, std::int64_t column, std::complex<double> value)>;

/// A file whose header has been read, and the means to read the rest.
struct MatrixFile {
  MatrixHeader header;
  std::function<void(const EntrySink&)> read_entries;
};

/// Entry (j, i), given entry (i, j).
inline std::complex<double> mirror_image(Symmetry symmetry, std::complex<double> value) {
  if (symmetry == Symmetry::skew) return -value;
  return symmetry == Symmetry::hermitian ? std::conj(value) : value;
}

/// Reads a number of rows, columns or entries; `what` is its plural noun.
std::int64_t parse_count(const TextInput& input, std::string_view word, const char* what);

/// Turns an index of a file, from 1 to `size`, into one from 0; `what` is "row" or "column".
std::int64_t index_from_zero(const TextInput& input, std::int64_t index, std::int64_t size, const char* what);

/// Refuses a symmetry on a shape that cannot have one.
void check_shape(const TextInput& input, const MatrixHeader& header);

/// The least of the machine's memory, the address-space limit and the container's limit, in bytes.
double memory_limit();

/// Refuses a file that needs more memory than this process can have.
void check_memory(const TextInput& input, const MatrixHeader& header, double bytes);

}  // namespace ksparse::detail
