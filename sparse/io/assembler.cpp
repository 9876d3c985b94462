#include <ksparse/io/assembler.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <numeric>
#include <utility>

namespace ksparse::detail {
namespace {

int doubles_stored(Field field) {
  if (field == Field::pattern) return 0;
  return field == Field::complex ? 2 : 1;
}

// Duplicates are summed in the order of the file.
template <class Column>
void sort_and_sum_rows(HostMatrix& matrix, std::vector<Column>& columns) {
  const std::int64_t width = matrix.is_complex ? 2 : 1;
  std::vector<double>& values = matrix.values;
  std::vector<std::int64_t> order;
  std::vector<Column> row_columns;
  std::vector<double> row_values;
  std::int64_t begin = 0;
  std::int64_t kept = 0;
  for (std::int64_t row = 0; row < matrix.rows; ++row) {
    const std::int64_t end = matrix.row_offsets[row + 1];
    const auto first = columns.begin() + begin;
    const auto last = columns.begin() + end;
    if (kept == begin && std::adjacent_find(first, last, std::greater_equal<>()) == last) {
      kept = end;
    } else {
      row_columns.assign(first, last);
      row_values.assign(values.begin() + width * begin, values.begin() + width * end);
      order.resize(end - begin);
      std::iota(order.begin(), order.end(), 0);
      std::sort(order.begin(), order.end(), [&](std::int64_t a, std::int64_t b) {
        return row_columns[a] != row_columns[b] ? row_columns[a] < row_columns[b] : a < b;
      });
      const std::int64_t row_start = kept;
      for (const std::int64_t k : order) {
        const bool is_new = kept == row_start || columns[kept - 1] != row_columns[k];
        if (is_new) columns[kept++] = row_columns[k];
        for (std::int64_t part = 0; part < width; ++part) {
          double& sum = values[width * (kept - 1) + part];
          sum = is_new ? row_values[width * k + part] : sum + row_values[width * k + part];
        }
      }
    }
    matrix.row_offsets[row + 1] = kept;
    begin = end;
  }
  columns.resize(kept);
  columns.shrink_to_fit();
  values.resize(width * kept);
  values.shrink_to_fit();
}

void sort_and_sum_rows(HostMatrix& matrix) {
  matrix.wide_columns.empty() ? sort_and_sum_rows(matrix, matrix.columns)
                              : sort_and_sum_rows(matrix, matrix.wide_columns);
}

bool holds(const HostMatrix& matrix, std::int64_t row, std::int64_t column) {
  const auto search = [&](const auto& columns) {
    return std::binary_search(columns.begin() + matrix.row_offsets[row],
                              columns.begin() + matrix.row_offsets[row + 1], column);
  };
  return matrix.wide_columns.empty() ? search(matrix.columns) : search(matrix.wide_columns);
}

}  // namespace

Assembler::Assembler(const TextInput& input, const MatrixHeader& header) : input_(input), header_(header) {
  rows_.is_wide = header.rows > INT32_MAX;
  columns_.is_wide = header.cols > INT32_MAX;
  const int doubles = doubles_stored(header.field);
  const int column_bytes = columns_.is_wide ? 8 : 4;
  const int collected = (rows_.is_wide ? 8 : 4) + column_bytes + 8 * doubles;
  const int assembled =
      (column_bytes + 8 * std::max(doubles, 1)) * (header.symmetry == Symmetry::general ? 1 : 2);
  check_memory(
      input, header,
      8 * static_cast<double>(header.rows) + (collected + assembled) * static_cast<double>(header.stored));
  rows_.reserve(header.stored);
  columns_.reserve(header.stored);
  values_.reserve(doubles * header.stored);
}

void Assembler::add(std::int64_t row, std::int64_t column, std::complex<double> value) {
  if (header_.symmetry != Symmetry::general) {
    if (row > column && first_line_below_ == 0) first_line_below_ = input_.line_number();
    if (row < column && first_line_above_ == 0) first_line_above_ = input_.line_number();
    if (row == column && header_.symmetry == Symmetry::skew && value != 0.0) {
      input_.fail(
          fmt::format("entry ({0}, {0}) is not zero, but the matrix is declared skew-symmetric", row + 1));
    }
  }
  rows_.push_back(row);
  columns_.push_back(column);
  if (header_.field != Field::pattern) values_.push_back(value.real());
  if (header_.field == Field::complex) values_.push_back(value.imag());
  ++count_;
}

HostMatrix Assembler::finish() {
  if (first_line_below_ != 0 && first_line_above_ != 0) refuse_entries_stored_twice();
  HostMatrix matrix = group_by_row(header_.symmetry);
  rows_ = Indices();
  columns_ = Indices();
  values_ = std::vector<double>();
  sort_and_sum_rows(matrix);
  return matrix;
}

// A counting sort, which keeps the file's order within each row.
HostMatrix Assembler::group_by_row(Symmetry symmetry) const {
  HostMatrix matrix;
  matrix.rows = header_.rows;
  matrix.cols = header_.cols;
  matrix.is_complex = header_.field == Field::complex;
  const bool is_mirrored = symmetry != Symmetry::general;

  // ends[i] starts as row i's beginning and reaches its end as the row fills.
  matrix.row_offsets.assign(matrix.rows + 1, 0);
  std::int64_t* const ends = matrix.row_offsets.data() + 1;
  for (std::int64_t k = 0; k < count_; ++k) {
    ++ends[rows_[k]];
    if (is_mirrored && rows_[k] != columns_[k]) ++ends[columns_[k]];
  }
  std::int64_t total = 0;
  for (std::int64_t row = 0; row < matrix.rows; ++row) total += std::exchange(ends[row], total);

  columns_.is_wide ? matrix.wide_columns.resize(total) : matrix.columns.resize(total);
  matrix.values.resize(matrix.is_complex ? 2 * total : total);
  const auto place = [&](std::int64_t row, std::int64_t column, std::complex<double> value) {
    const std::int64_t at = ends[row]++;
    if (columns_.is_wide) {
      matrix.wide_columns[at] = column;
    } else {
      matrix.columns[at] = static_cast<std::int32_t>(column);
    }
    matrix.values[matrix.is_complex ? 2 * at : at] = value.real();
    if (matrix.is_complex) matrix.values[2 * at + 1] = value.imag();
  };
  for (std::int64_t k = 0; k < count_; ++k) {
    std::complex<double> value = 1;
    if (header_.field == Field::real) value = values_[k];
    if (header_.field == Field::complex) value = {values_[2 * k], values_[2 * k + 1]};
    place(rows_[k], columns_[k], value);
    if (is_mirrored && rows_[k] != columns_[k]) place(columns_[k], rows_[k], mirror_image(symmetry, value));
  }
  return matrix;
}

// Either triangle may hold an entry. If both do, the writer may have meant them once or twice.
void Assembler::refuse_entries_stored_twice() const {
  HostMatrix stored = group_by_row(Symmetry::general);
  sort_and_sum_rows(stored);
  for (std::int64_t k = 0; k < count_; ++k) {
    if (rows_[k] == columns_[k] || !holds(stored, columns_[k], rows_[k])) continue;
    input_.fail_at(std::max(first_line_below_, first_line_above_),
                   fmt::format("the matrix is declared with a symmetry, but both triangles are stored, as in "
                               "({0}, {1}) and ({1}, {0}); keep one triangle, or declare it general",
                               rows_[k] + 1, columns_[k] + 1));
  }
}

}  // namespace ksparse::detail
