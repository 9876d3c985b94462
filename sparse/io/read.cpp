#include <ksparse/io/assembler.hpp>
#include <ksparse/io/columns.hpp>
#include <ksparse/io/files.hpp>
#include <ksparse/io/harwell_boeing.hpp>
#include <ksparse/io/matrix_market.hpp>
#include <ksparse/io/petsc_binary.hpp>
#include <ksparse/io/petsc_text.hpp>
#include <ksparse/io/triplets.hpp>

#include <new>

namespace ksparse {
namespace {

using detail::MatrixFile;
using detail::MatrixHeader;
using detail::TextInput;

/// The reader of numbers without a header, which are triplets as a matrix and columns as vectors.
using OpenPlain = MatrixFile (*)(detail::NumberLines&, const ReadLimits&);

// A format with a header shows within three lines of content: in a banner, or in a Harwell-Boeing type.
MatrixFile open_by_content(TextInput& input, const ReadLimits& limits, OpenPlain open_plain) {
  if (detail::is_petsc_binary(input.first_bytes(8))) return detail::open_petsc_binary(input, limits);
  input.begin_text();
  constexpr std::size_t most_comments = 100;  // that are kept, in case they declare a size
  std::deque<detail::NumberedLine> head;
  std::string previous;
  std::string_view line;
  for (int content = 0; content < 3 && input.next_line(line);) {
    if (detail::is_matrix_market_banner(line)) return detail::open_matrix_market(input, line);
    if (content > 0 && detail::is_harwell_boeing_type_line(line)) {
      return detail::open_harwell_boeing(input, previous, line);
    }
    const std::size_t start = line.find_first_not_of(" \t");
    if (start == std::string_view::npos) continue;
    previous = line;
    if (line[start] != '%') ++content;
    if (line[start] != '%' || head.size() < most_comments) head.push_back({previous, input.line_number()});
  }
  if (head.empty()) input.fail_at(0, "the file is empty but for blanks");
  const detail::NumberedLine first = head.front();
  detail::NumberLines lines(input, std::move(head));
  if (!lines.next()) detail::refuse_unknown_format(input, first.number, first.text, "numbers");
  return detail::is_petsc_row(lines.text()) ? detail::open_petsc_text(lines, limits)
                                            : open_plain(lines, limits);
}

HostMatrix read_sparse(const TextInput& input, const MatrixFile& file, const ReadLimits& limits) {
  detail::Assembler assembler(input, file.header);
  file.read_entries([&](std::int64_t row, std::int64_t column, std::complex<double> value) {
    if (!file.header.is_dense || value != 0.0) assembler.add(row, column, value);
  });
  HostMatrix matrix = assembler.finish();
  detail::check_limit(input, file.header, matrix.entries(), limits.max_entries, "entries in both triangles");
  return matrix;
}

// Memory is touched only as far as the file has been found to hold what it declares.
HostArray read_dense(const TextInput& input, const MatrixFile& file, const ReadLimits& limits) {
  const MatrixHeader& header = file.header;
  HostArray array{header.rows, header.cols, header.field == detail::Field::complex, {}};
  const std::int64_t width = array.is_complex ? 2 : 1;
  detail::check_memory(
      input, header,
      8.0 * static_cast<double>(width) * static_cast<double>(array.rows) * static_cast<double>(array.cols));
  detail::check_limit(input, header, array.rows * array.cols, limits.max_entries, "entries");
  if (header.is_dense && header.symmetry == detail::Symmetry::general) {
    array.values.reserve(array.rows * array.cols * width);
    file.read_entries(
        [&](std::int64_t, std::int64_t, std::complex<double> value) { detail::append(array, value); });
    return array;
  }
  MatrixFile with_zeros = file;
  with_zeros.header.is_dense = false;
  const HostMatrix matrix = read_sparse(input, with_zeros, limits);
  array.values.resize(array.rows * array.cols * width);
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    for (std::int64_t k = matrix.row_offsets[row]; k < matrix.row_offsets[row + 1]; ++k)
      std::copy_n(&matrix.values[width * k], width,
                  &array.values[width * (matrix.column(k) * array.rows + row)]);
  }
  return array;
}

template <class Read>
auto read_file(const std::string& path, const ReadLimits& limits, OpenPlain open_plain, Read read) {
  TextInput input(path);
  try {
    const MatrixFile file = open_by_content(input, limits, open_plain);
    detail::check_limits(input, file.header, limits);
    return read(input, file);
  } catch (const std::bad_alloc&) {
    input.fail_at(0, "out of host memory while reading");
  }
}

}  // namespace

HostSystem read_host_system(const std::string& path, const ReadLimits& limits) {
  return read_file(path, limits, detail::open_triplets, [&](const TextInput& input, const MatrixFile& file) {
    HostSystem system{read_sparse(input, file, limits), std::nullopt};
    if (file.read_rhs) system.rhs = file.read_rhs();
    return system;
  });
}

HostMatrix read_host_matrix(const std::string& path, const ReadLimits& limits) {
  return read_host_system(path, limits).matrix;
}

HostArray read_host_array(const std::string& path, const ReadLimits& limits) {
  return detail::read_host_array(path, limits, [](std::int64_t, std::int64_t) {});
}

HostArray detail::read_host_array(const std::string& path, const ReadLimits& limits,
                                  const ShapeCheck& check) {
  return read_file(path, limits, open_columns, [&](const TextInput& input, const MatrixFile& file) {
    check(file.header.rows, file.read_rhs ? 1 : file.header.cols);
    if (!file.read_rhs) return read_dense(input, file, limits);
    file.read_entries([](std::int64_t, std::int64_t, std::complex<double>) {});
    std::optional<HostArray> rhs = file.read_rhs();
    if (!rhs) input.fail_at(0, "the file declares a vector after its matrix, but holds no right-hand side");
    return std::move(*rhs);
  });
}

}  // namespace ksparse
