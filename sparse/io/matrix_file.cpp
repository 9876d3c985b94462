#include <ksparse/io/matrix_file.hpp>
#include <ksparse/io/words.hpp>

#include <fmt/core.h>
#include <sys/resource.h>
#include <unistd.h>

#include <algorithm>
#include <fstream>
#include <limits>

namespace ksparse::detail {

double memory_limit() {
  double limit = static_cast<double>(sysconf(_SC_PHYS_PAGES)) * static_cast<double>(sysconf(_SC_PAGESIZE));
  if (rlimit space{}; getrlimit(RLIMIT_AS, &space) == 0) {
    limit = std::min(limit, static_cast<double>(space.rlim_cur));
  }
  for (const char* path : {"/sys/fs/cgroup/memory.max", "/sys/fs/cgroup/memory/memory.limit_in_bytes"}) {
    std::string word;
    std::ifstream(path) >> word;
    limit = std::min(limit, to_real(word).value_or(limit));
  }
  return limit;
}

std::int64_t parse_count(const TextInput& input, std::string_view word, const char* what) {
  if (word.empty()) input.fail(fmt::format("the size line lacks the number of {}", what));
  const auto count = to_integer(word);
  if (count && *count >= 0) return *count;
  if (std::all_of(word.begin(), word.end(), is_digit)) {
    input.fail(fmt::format("{} {} are beyond the limit of {}", quote(word), what,
                           std::numeric_limits<std::int64_t>::max()));
  }
  input.fail(fmt::format("the number of {} must be a whole number, 0 or more, but is {}", what, quote(word)));
}

std::int64_t index_from_zero(const TextInput& input, std::int64_t index, std::int64_t size,
                             const char* what) {
  if (index < 1) input.fail(fmt::format("{} index {}: the format counts from 1", what, index));
  if (index > size) input.fail(fmt::format("{0} index {1} is past the last {0}, {2}", what, index, size));
  return index - 1;
}

void check_shape(const TextInput& input, const MatrixHeader& header) {
  if (header.symmetry == Symmetry::general || header.rows == header.cols) return;
  input.fail_at(header.size_line, fmt::format("a matrix with a symmetry must be square, but this is {} x {}",
                                              header.rows, header.cols));
}

std::int64_t dense_entries(const TextInput& input, const MatrixHeader& header) {
  std::int64_t all = 0;
  if (__builtin_mul_overflow(header.rows, header.cols, &all)) {
    input.fail(
        fmt::format("{} x {} entries are beyond the limit of {}", header.rows, header.cols, INT64_MAX));
  }
  if (header.symmetry == Symmetry::general) return all;
  const std::int64_t below_diagonal = (all - header.rows) / 2;
  return header.symmetry == Symmetry::skew ? below_diagonal : below_diagonal + header.rows;
}

void refuse_unknown_format(const TextInput& input, std::int64_t line, std::string_view text,
                           std::string_view plain) {
  input.fail_at(line,
                fmt::format("expected a Matrix Market banner (%%MatrixMarket matrix ...), a Harwell-Boeing "
                            "header or {}, but found {}",
                            plain, quote(text)));
}

void check_limit(const TextInput& input, const MatrixHeader& header, std::int64_t count, std::int64_t limit,
                 const char* what) {
  if (count <= limit) return;
  input.fail_at(header.size_line,
                fmt::format("{} {} are beyond the index type's limit of {}", count, what, limit));
}

void check_limits(const TextInput& input, const MatrixHeader& header, const ReadLimits& limits) {
  check_limit(input, header, header.rows, limits.max_dimension, "rows");
  check_limit(input, header, header.cols, limits.max_dimension, "columns");
  check_limit(input, header, header.stored, limits.max_entries, "entries");
}

void check_memory(const TextInput& input, const MatrixHeader& header, double bytes) {
  const double limit = memory_limit();
  if (bytes <= limit) return;
  input.fail_at(
      header.size_line,
      fmt::format("reading {} x {} with {} entries needs {:.4g} GB of memory, and the limit here is "
                  "{:.4g} GB",
                  header.rows, header.cols, header.stored, bytes / 1e9, limit / 1e9));
}

}  // namespace ksparse::detail
