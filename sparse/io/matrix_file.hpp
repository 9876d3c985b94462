#pragma once

#include <ksparse/io/files.hpp>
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

/// Takes each stored entry. Its indices count from 0 and lie inside the matrix. A dense file's come
/// column after column.
using EntrySink = std::function<void(std::int64_t row, std::int64_t column, std::complex<double> value)>;

/// A file whose header has been read, and the means to read the rest.
struct MatrixFile {
  MatrixHeader header;
  std::function<void(const EntrySink&)> read_entries;
  /// If the file may hold a right-hand side too. Called after `read_entries`.
  std::function<std::optional<HostArray>()> read_rhs = {};
};

inline void append(HostArray& array, std::complex<double> value) {
  array.values.push_back(value.real());
  if (array.is_complex) array.values.push_back(value.imag());
}

/// For a file that no reader knows, whose first line is given.
/// `plain` names what a file without a header would have to hold.
[[noreturn]] void refuse_unknown_format(const TextInput& input, std::int64_t line, std::string_view text,
                                        std::string_view plain);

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

/// The entries that a dense file of this shape and symmetry stores.
std::int64_t dense_entries(const TextInput& input, const MatrixHeader& header);

/// Refuses a count, or any of the header's, that the caller's index types cannot hold.
void check_limit(const TextInput& input, const MatrixHeader& header, std::int64_t count, std::int64_t limit,
                 const char* what);
void check_limits(const TextInput& input, const MatrixHeader& header, const ReadLimits& limits);

/// The least of the machine's memory, the address-space limit and the container's limit, in bytes.
double memory_limit();

/// Refuses a file that needs more memory than this process can have.
void check_memory(const TextInput& input, const MatrixHeader& header, double bytes);

}  // namespace ksparse::detail
