#include "input/operands.hpp"

#include "fail.hpp"

#include <ksparse/io/generators.hpp>
#include <ksparse/io/words.hpp>

#include <cmath>

namespace ksparse::cli {
namespace {

constexpr int largest_int = std::numeric_limits<int>::max();
constexpr ReadLimits limits{largest_int - 64};

enum class Columns { any, one };

/// Reads an array of `rows` rows, one for each `what`. Another shape is refused before it takes memory.
std::optional<HostArray> read_array(const char* flag, const Path& path, std::int64_t rows, const char* what,
                                    Columns columns = Columns::any) {
  if (!path) return std::nullopt;
  return detail::read_host_array(*path, limits, [&](std::int64_t found_rows, std::int64_t found_cols) {
    if (found_rows != rows) {
      fail("{}: {} needs {} rows, one for each {} of the matrix, but this is {} x {}", *path, flag, rows,
           what, found_rows, found_cols);
    }
    if (columns == Columns::one && found_cols != 1)
      fail("{}: {} needs one column, but this has {}", *path, flag, found_cols);
  });
}

HostArray read_column(const char* flag, const std::string& path, std::int64_t rows, const char* what) {
  return *read_array(flag, path, rows, what, Columns::one);
}

std::vector<int> whole_numbers(const char* flag, const std::string& path, const HostArray& array, int least,
                               std::int64_t most) {
  if (array.is_complex) fail("{}: {} needs whole numbers, but this is complex", path, flag);
  for (const double value : array.values) {
    if (value >= least && value <= static_cast<double>(most) && value == std::floor(value)) continue;
    fail("{}: {} needs whole numbers from {} to {}, but this holds {}", path, flag, least, most, value);
  }
  return {array.values.begin(), array.values.end()};
}

std::int64_t common_width(const std::optional<HostArray>& first, const Path& first_path,
                          const std::optional<HostArray>& second, const Path& second_path) {
  if (first && second && first->cols != second->cols) {
    fail("{} and {} need as many columns as each other, but have {} and {}", *first_path, *second_path,
         first->cols, second->cols);
  }
  return first ? first->cols : second ? second->cols : 1;
}

HostArray filled(std::int64_t rows, std::int64_t width, double value) {
  return {rows, width, false, std::vector<double>(rows * width, value)};
}

HostArray row_sums(const HostMatrix& a, std::int64_t width) {
  const int parts = a.is_complex ? 2 : 1;
  HostArray sums{a.rows, width, a.is_complex, std::vector<double>(parts * a.rows * width)};
  for (std::int64_t row = 0; row < a.rows; ++row) {
    for (int part = 0; part < parts; ++part) {
      double sum = 0;
      for (auto k = a.row_offsets[row]; k < a.row_offsets[row + 1]; ++k) sum += a.values[parts * k + part];
      for (std::int64_t j = 0; j < width; ++j) sums.values[parts * (j * a.rows + row) + part] = sum;
    }
  }
  return sums;
}

std::vector<int> read_row_set(const std::string& path, std::int64_t rows, int block_size) {
  std::vector<int> set = whole_numbers("--rows", path, read_host_array(path, limits), 1, rows);
  std::vector<bool> is_listed(rows);
  for (int& row : set) is_listed[--row] = true;
  for (const int row : set) {
    const int next = row - row % block_size + (row + 1) % block_size;
    if (is_listed[next]) continue;
    fail("{}: --rows needs whole blocks of {}, but this holds row {} without row {}", path, block_size,
         row + 1, next + 1);
  }
  return set;
}

}  // namespace

HostSystem load_matrix(const std::string& source) {
  constexpr std::string_view prefix = "gen:";
  if (source.rfind(prefix, 0) != 0) return read_host_system(source, limits);
  const std::size_t colon = source.find(':', prefix.size());
  const auto size = colon == std::string::npos ? std::nullopt : detail::to_integer(source.substr(colon + 1));
  if (!size) fail("{}: expected gen:NAME:SIZE with a whole number for SIZE, as in gen:stencil27:48", source);
  return {generate_host_matrix(source.substr(prefix.size(), colon - prefix.size()), *size, limits),
          std::nullopt};
}

Operands load_product(const Request& request, const HostMatrix& a) {
  const bool transposed = detail::is_transposed(request.mode);
  const std::int64_t x_rows = transposed ? a.rows : a.cols;
  const std::int64_t y_rows = transposed ? a.cols : a.rows;
  auto x = read_array("--x", request.x, x_rows, transposed ? "row" : "column");
  auto y = read_array("--y", request.y, y_rows, transposed ? "column" : "row");
  const std::int64_t width = common_width(x, request.x, y, request.y);
  return {x ? std::move(*x) : filled(x_rows, width, 1), y ? std::move(*y) : filled(y_rows, width, 0)};
}

Operands load_system(const Request& request, const HostMatrix& a, const std::optional<HostArray>& own_rhs) {
  auto b = request.rhs ? read_array("--rhs", request.rhs, a.rows, "row") : own_rhs;
  auto x = read_array("--x", request.x, a.cols, "column");
  const std::int64_t width = common_width(b, request.rhs.value_or(request.matrix), x, request.x);
  return {b ? std::move(*b) : row_sums(a, width), x ? std::move(*x) : filled(a.cols, width, 0)};
}

std::optional<HostArray> load_null_space(const Request& request, const HostMatrix& a) {
  return read_array("--null-space", request.null_space, a.cols, "column");
}

std::optional<SmootherInput> load_smoother(const Request& request, const HostMatrix& a) {
  const SmootherRequest& smoother = request.smoother;
  if (!smoother.is_wanted) return std::nullopt;
  SmootherInput input{smoother.options, std::nullopt};
  const int block_size = input.options.block_size = std::max(input.options.block_size, 1);
  if (a.cols < a.rows) {
    fail("{}: a smoother needs at least as many columns as rows, but this is {} x {}", request.matrix, a.rows,
         a.cols);
  }
  if (a.rows % block_size != 0) {
    fail("{}: --block-size {} does not divide the {} rows", request.matrix, block_size, a.rows);
  }
  if (smoother.diagonal) input.diagonal = read_column("--diagonal", *smoother.diagonal, a.rows, "row");
  if (smoother.colours) {
    const HostArray colours =
        read_column("--colours", *smoother.colours, a.rows / block_size, block_size > 1 ? "block" : "row");
    input.options.colours = whole_numbers("--colours", *smoother.colours, colours, -largest_int, largest_int);
  }
  if (smoother.rows) input.options.rows = read_row_set(*smoother.rows, a.rows, block_size);
  return input;
}

MultigridInput load_multigrid(const Request& request, const HostMatrix& a) {
  const MultigridRequest& multigrid = request.multigrid;
  MultigridInput input{multigrid.options, std::nullopt,
                       read_array("--near-null-space", multigrid.near_null_space, a.rows, "row")};
  if (multigrid.coordinates) {
    input.coordinates = read_host_array(*multigrid.coordinates, limits);
    if (input.coordinates->is_complex)
      fail("{}: --coordinates needs real numbers, but this is complex", *multigrid.coordinates);
  }
  return input;
}

}  // namespace ksparse::cli
