#include <ksparse/io/assembler.hpp>
#include <ksparse/io/files.hpp>
#include <ksparse/io/harwell_boeing.hpp>
#include <ksparse/io/matrix_market.hpp>
#include <ksparse/io/words.hpp>

#include <fmt/core.h>

#include <new>

namespace ksparse {
namespace {

using detail::MatrixFile;
using detail::MatrixHeader;
using detail::TextInput;

// The format shows within three lines of content: in a banner, or in a Harwell-Boeing type.
MatrixFile open_by_content(TextInput& input) {
  std::string first, previous;
  std::int64_t first_line = 0;
  std::string_view line;
  for (int content = 0; content < 3 && input.next_line(line);) {
    if (detail::is_matrix_market_banner(line)) return detail::open_matrix_market(input, line);
    if (content > 0 && detail::is_harwell_boeing_type_line(line)) {
      return detail::open_harwell_boeing(input, previous, line);
    }
    const std::size_t start = line.find_first_not_of(" \t");
    if (start == std::string_view::npos) continue;
    if (first_line == 0) {
      first = line;
      first_line = input.line_number();
    }
    previous = line;
    if (line[start] != '%') ++content;
  }
  if (first_line == 0) input.fail_at(0, "the file is empty but for blanks");
  input.fail_at(first_line, fmt::format("expected a Matrix Market banner (%%MatrixMarket matrix ...) or a "
                                        "Harwell-Boeing header, but found {}",
                                        detail::quote(first)));
}

void check_limit(const TextInput& input, const MatrixHeader& header, std::int64_t count, std::int64_t limit,
                 const char* what) {
  if (count <= limit) return;
  input.fail_at(header.size_line,
                fmt::format("{} {} are beyond the index type's limit of {}", count, what, limit));
}

HostMatrix read_sparse(const TextInput& input, const MatrixFile& file, const ReadLimits& limits) {
  detail::Assembler assembler(input, file.header);
  file.read_entries([&](std::int64_t row, std::int64_t column, std::complex<double> value) {
    if (!file.header.is_dense || value != 0.0) assembler.add(row, column, value);
  });
  HostMatrix matrix = assembler.finish();
  check_limit(input, file.header, matrix.entries(), limits.max_entries, "entries in both triangles");
  return matrix;
}

HostArray read_dense(const TextInput& input, const MatrixFile& file, const ReadLimits& limits) {
  const MatrixHeader& header = file.header;
  HostArray array{header.rows, header.cols, header.field == detail::Field::complex, {}};
  const std::int64_t width = array.is_complex ? 2 : 1;
  detail::check_memory(
      input, header,
      8.0 * static_cast<double>(width) * static_cast<double>(array.rows) * static_cast<double>(array.cols));
  check_limit(input, header, array.rows * array.cols, limits.max_entries, "entries");
  array.values.resize(array.rows * array.cols * width);
  const auto set = [&](std::int64_t row, std::int64_t column, std::complex<double> value) {
    const std::int64_t at = width * (column * array.rows + row);
    array.values[at] = value.real();
    if (array.is_complex) array.values[at + 1] = value.imag();
  };

  if (header.is_dense) {
    file.read_entries([&](std::int64_t i, std::int64_t j, std::complex<double> value) {
      set(i, j, value);
      if (header.symmetry != detail::Symmetry::general && i != j) {
        set(j, i, detail::mirror_image(header.symmetry, value));
      }
    });
    return array;
  }
  const HostMatrix matrix = read_sparse(input, file, limits);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t k = matrix.row_offsets[row]; k < matrix.row_offsets[row + 1]; ++k) {
      set(row, matrix.column(k), {matrix.values[width * k], array.is_complex ? matrix.values[2 * k + 1] : 0});
    }
  }
  return array;
}

template <class Read>
auto read_file(const std::string& path, const ReadLimits& limits, Read read) {
  TextInput input(path);
  try {
    const MatrixFile file = open_by_content(input);
    check_limit(input, file.header, file.header.rows, limits.max_dimension, "rows");
    check_limit(input, file.header, file.header.cols, limits.max_dimension, "columns");
    check_limit(input, file.header, file.header.stored, limits.max_entries, "entries");
    return read(input, file, limits);
  } catch (const std::bad_alloc&) {
    input.fail_at(0, "out of host memory while reading");
  }
}

}  // namespace

HostMatrix read_host_matrix(const std::string& path, const ReadLimits& limits) {
  return read_file(path, limits, read_sparse);
}

HostArray read_host_array(const std::string& path, const ReadLimits& limits) {
  return read_file(path, limits, read_dense);
}

}  // namespace ksparse
