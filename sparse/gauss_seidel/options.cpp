#include <ksparse/gauss_seidel/options.hpp>
#include <ksparse/support/error.hpp>

#include <fmt/format.h>

#include <algorithm>
#include <cfloat>
#include <cmath>

namespace ksparse::detail {
namespace {

template <class Given>
void require(bool holds, const char* argument, const std::string& expected, const Given& given) {
  if (!holds) refuse("GaussSeidel", argument, expected, fmt::to_string(given));
}

bool is_positive(double value) { return value > 0 && std::isfinite(value); }

std::vector<int> blocks_of(std::vector<int> rows, std::int64_t matrix_rows, int block_size) {
  std::sort(rows.begin(), rows.end());
  rows.erase(std::unique(rows.begin(), rows.end()), rows.end());
  if (!rows.empty()) {
    require(rows.front() >= 0 && rows.back() < matrix_rows, "options.rows",
            fmt::format("rows from 0 to {}", matrix_rows - 1), rows.front() < 0 ? rows.front() : rows.back());
  }
  std::vector<int> blocks;
  for (std::size_t k = 0; k < rows.size(); k += block_size) {
    const std::size_t last = k + block_size - 1;
    if (rows[k] % block_size != 0 || last >= rows.size() || rows[last] != rows[k] + block_size - 1) {
      refuse("GaussSeidel", "options.rows", fmt::format("whole blocks of {} rows", block_size),
             fmt::format("row {} without the rest of its block", rows[k]));
    }
    blocks.push_back(rows[k] / block_size);
  }
  return blocks;
}

}  // namespace

GaussSeidelOptions resolve(GaussSeidelOptions options, std::int64_t rows, std::int64_t cols,
                           int own_block_size, int default_cluster_size) {
  require(cols >= rows, "a", "at least as many columns as rows", fmt::format("{} x {}", rows, cols));
  if (options.block_size == 0) options.block_size = own_block_size;
  require(options.block_size >= 1 && options.block_size <= largest_block, "options.block_size",
          fmt::format("a size from 1 to {}", largest_block), options.block_size);
  require(rows % options.block_size == 0, "options.block_size", fmt::format("a divisor of the {} rows", rows),
          options.block_size);
  require(options.cluster_size >= 0, "options.cluster_size", "0 or more", options.cluster_size);
  require(is_positive(options.omega), "options.omega", "a positive number", options.omega);
  require(options.inner_sweeps >= 0, "options.inner_sweeps", "0 or more", options.inner_sweeps);
  require(is_positive(options.inner_damping), "options.inner_damping", "a positive number",
          options.inner_damping);
  require(options.diagonal_threshold == 0 || is_positive(options.diagonal_threshold),
          "options.diagonal_threshold", "0 or more", options.diagonal_threshold);
  require(options.missing_diagonal != MissingDiagonal::replace || options.diagonal_threshold > 0,
          "options.diagonal_threshold", "a positive number to replace missing diagonals with", 0);

  require(options.diagonal != DiagonalKind::dilu ||
              (options.block_size == 1 && options.kind != SmootherKind::two_stage),
          "options.diagonal", "matrix or l1, for blocks or the two-stage kind", "dilu");

  if (options.kind == SmootherKind::automatic) {
    options.kind = options.cluster_size > 1 && !options.colours ? SmootherKind::cluster : SmootherKind::point;
  }
  if (options.kind != SmootherKind::cluster) options.cluster_size = 1;
  if (options.cluster_size == 0) options.cluster_size = default_cluster_size;
  if (options.colours) {
    require(options.kind == SmootherKind::point, "options.kind", "point, with the caller's colours",
            name_of(options.kind));
    require(static_cast<std::int64_t>(options.colours->size()) == rows / options.block_size,
            "options.colours",
            fmt::format("{} colours, one for each {}", rows / options.block_size,
                        options.block_size > 1 ? "block" : "row"),
            options.colours->size());
  }
  if (options.rows) options.rows = blocks_of(std::move(*options.rows), rows, options.block_size);
  return options;
}

void require_valid(const SweepOptions& options) {
  constexpr const char* function = "GaussSeidel::apply";
  if (options.sweeps < 0) refuse(function, "options.sweeps", "0 or more", fmt::to_string(options.sweeps));
  if (options.omega && !is_positive(*options.omega)) {
    refuse(function, "options.omega", "a positive number", fmt::to_string(*options.omega));
  }
}

void refuse_single(const char* function, std::int64_t row) {
  refuse(function, fmt::format("a, row {}", row),
         fmt::format("entries in the range of single precision, {:.1e} to {:.1e}", FLT_MIN, FLT_MAX),
         "ones outside it; scale the matrix, or keep its own precision");
}

void refuse_diagonal(const char* function, const GaussSeidelOptions& options, std::int64_t first_row,
                     std::int64_t count) {
  const bool blocks = options.block_size > 1;
  const std::string fault =
      blocks ? "a singular diagonal block"
      : options.diagonal_threshold > 0
          ? fmt::format("a diagonal that is not finite or at most {}", options.diagonal_threshold)
          : "a zero, absent or non-finite diagonal";
  throw DiagonalError(fmt::format("ksparse::{}: a: {} {}{} {} {}; the first is {}row {}, counted from 0",
                                  function, count, blocks ? "block" : "row", count == 1 ? "" : "s",
                                  count == 1 ? "has" : "have", fault, blocks ? "at " : "", first_row),
                      first_row, count);
}

}  // namespace ksparse::detail
