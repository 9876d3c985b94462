#include <ksparse/io/files.hpp>
#include <ksparse/support/error.hpp>

#include <fmt/core.h>

#include <array>
#include <charconv>
#include <ostream>
#include <utility>

namespace ksparse {
namespace {

// One line of numbers, each in the shortest spelling that reads back to the same bits.
class Line {
 public:
  template <class Number>
  Line& operator<<(Number number) {
    size_ = std::to_chars(text_.data() + size_, &text_.back(), number).ptr - text_.data();
    text_[size_++] = ' ';
    return *this;
  }

  void end(std::ostream& out) {
    text_[size_ - 1] = '\n';
    out.write(text_.data(), std::exchange(size_, 0));
  }

 private:
  std::array<char, 128> text_{};  // two indices and two doubles take at most 92
  std::streamsize size_ = 0;
};

void expect_size(const char* function, const char* argument, std::size_t given, std::uint64_t expected) {
  if (given != expected) {
    detail::refuse(function, argument, fmt::format("{} elements", expected), std::to_string(given));
  }
}

void expect_shape(const char* function, std::int64_t rows, std::int64_t cols) {
  if (rows < 0 || cols < 0)
    detail::refuse(function, "the shape", "no negative size", fmt::format("{} x {}", rows, cols));
}

void check(const HostMatrix& matrix) {
  const char* function = "write_host_matrix";
  expect_shape(function, matrix.rows, matrix.cols);
  if (matrix.rows == 0 && matrix.row_offsets.empty()) return;
  expect_size(function, "row_offsets", matrix.row_offsets.size(),
              static_cast<std::uint64_t>(matrix.rows) + 1);
  for (std::int64_t row = 0; row <= matrix.rows; ++row) {
    const std::int64_t offset = matrix.row_offsets[row];
    if (row == 0 ? offset == 0 : offset >= matrix.row_offsets[row - 1]) continue;
    detail::refuse(function, "row_offsets", "offsets that rise from 0",
                   fmt::format("{} at row {}", offset, row));
  }
  const std::uint64_t entries = matrix.entries();
  expect_size(function, "columns",
              matrix.wide_columns.empty() ? matrix.columns.size() : matrix.wide_columns.size(), entries);
  expect_size(function, "values", matrix.values.size(), matrix.is_complex ? 2 * entries : entries);
  for (std::int64_t k = 0; k < matrix.entries(); ++k) {
    if (matrix.column(k) >= 0 && matrix.column(k) < matrix.cols) continue;
    detail::refuse(function, "columns", fmt::format("indices below {}", matrix.cols),
                   fmt::format("{} at entry {}", matrix.column(k), k));
  }
}

}  // namespace

void write_host_matrix(const std::string& path, const HostMatrix& matrix) {
  check(matrix);
  detail::replace_file(path, [&](std::ostream& out) {
    out << "%%MatrixMarket matrix coordinate " << (matrix.is_complex ? "complex" : "real") << " general\n";
    Line line;
    (line << matrix.rows << matrix.cols << matrix.entries()).end(out);
    const double* value = matrix.values.data();
    for (std::int64_t row = 0; row < matrix.rows; ++row) {
      for (std::int64_t k = matrix.row_offsets[row]; k < matrix.row_offsets[row + 1]; ++k) {
        line << row + 1 << matrix.column(k) + 1 << *value++;
        if (matrix.is_complex) line << *value++;
        line.end(out);
      }
    }
  });
}

void write_host_array(const std::string& path, const HostArray& array) {
  const std::size_t width = array.is_complex ? 2 : 1;
  expect_shape("write_host_array", array.rows, array.cols);
  expect_size("write_host_array", "values", array.values.size(), width * array.rows * array.cols);
  detail::replace_file(path, [&](std::ostream& out) {
    out << "%%MatrixMarket matrix array " << (array.is_complex ? "complex" : "real") << " general\n";
    Line line;
    (line << array.rows << array.cols).end(out);
    for (std::size_t k = 0; k < array.values.size(); k += width) {
      line << array.values[k];
      if (array.is_complex) line << array.values[k + 1];
      line.end(out);
    }
  });
}

}  // namespace ksparse
