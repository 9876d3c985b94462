#include <ksparse/io/matrix_market.hpp>
#include <ksparse/io/words.hpp>

#include <fmt/core.h>

#include <cmath>
#include <initializer_list>
#include <utility>

namespace ksparse::detail {
namespace {

// A `vector` object, which some writers use, is a matrix of one column that never names it.
enum class Object { matrix, vector };

std::string_view after_percent_signs(std::string_view line) {
  line.remove_prefix(std::min(line.find_first_not_of(" \t%"), line.size()));
  return line;
}

template <class Choice>
Choice take_keyword(const TextInput& input, std::string_view& banner, const char* what,
                    std::initializer_list<std::pair<std::string_view, Choice>> choices) {
  const std::string_view word = take_word(banner);
  std::string known;
  for (const auto& [name, choice] : choices) {
    if (lower_case(word) == name) return choice;
    known += fmt::format("{}{}", known.empty() ? "" : ", ", name);
  }
  input.fail(fmt::format("the banner's {} is {}; expected one of {}", what,
                         word.empty() ? "missing" : quote(word), known));
}

Object read_banner(const TextInput& input, std::string_view banner, MatrixHeader& header) {
  banner = after_percent_signs(banner);
  take_word(banner);
  const auto object =
      take_keyword<Object>(input, banner, "object", {{"matrix", Object::matrix}, {"vector", Object::vector}});
  header.is_dense = take_keyword<bool>(input, banner, "format", {{"coordinate", false}, {"array", true}});
  header.field = take_keyword<Field>(input, banner, "field",
                                     {{"real", Field::real},
                                      {"double", Field::real},
                                      {"float", Field::real},
                                      {"integer", Field::real},
                                      {"unsigned-integer", Field::real},
                                      {"complex", Field::complex},
                                      {"pattern", Field::pattern}});
  header.symmetry = take_keyword<Symmetry>(input, banner, "symmetry",
                                           {{"general", Symmetry::general},
                                            {"symmetric", Symmetry::symmetric},
                                            {"skew-symmetric", Symmetry::skew},
                                            {"hermitian", Symmetry::hermitian}});
  if (header.is_dense && header.field == Field::pattern)
    input.fail("an array cannot have the field 'pattern'");
  return object;
}

// Skips blank lines and comments.
bool next_data_line(TextInput& input, std::string_view& line) {
  while (input.next_line(line)) {
    while (!line.empty() && is_blank(line.front())) line.remove_prefix(1);
    if (!line.empty() && line.front() != '%') return true;
  }
  return false;
}

void expect_line_end(const TextInput& input, std::string_view rest, const char* expected) {
  const std::string_view word = take_word(rest);
  if (word.empty() || word.front() == '%') return;
  input.fail(fmt::format("{} is one word too many: the banner calls for {}", quote(word), expected));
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

void read_size_line(TextInput& input, Object object, MatrixHeader& header) {
  std::string_view line;
  if (!next_data_line(input, line)) input.fail("the file ends before its size line");
  header.size_line = input.line_number();
  header.rows = parse_count(input, take_word(line), "rows");
  header.cols = object == Object::vector ? 1 : parse_count(input, take_word(line), "columns");
  check_shape(input, header);
  header.stored =
      header.is_dense ? dense_entries(input, header) : parse_count(input, take_word(line), "entries");
  expect_line_end(input, line, header.is_dense ? "the size alone" : "the size and the number of entries");
}

std::int64_t take_index(const TextInput& input, std::string_view& line, std::int64_t size, const char* what) {
  if (const auto index = take_digits(line)) return index_from_zero(input, *index, size, what);
  const std::string_view word = take_word(line);
  if (const auto index = to_integer(word)) return index_from_zero(input, *index, size, what);
  // A table saved from an array of doubles spells its indices 1.000e+00.
  if (const auto real = to_real(word); real && std::abs(*real) < 0x1p53 && *real == std::floor(*real)) {
    return index_from_zero(input, static_cast<std::int64_t>(*real), size, what);
  }
  if (word.empty()) input.fail(fmt::format("the {} index is missing", what));
  const bool has_separator = word.find_first_of(",;") != std::string_view::npos;
  input.fail(fmt::format("{} is not a {} index from 1 to {}{}", quote(word), what, size,
                         has_separator ? ": put only blanks between numbers" : ""));
}

double take_real(const TextInput& input, std::string_view& line, const char* what) {
  const std::string_view word = take_word(line);
  if (const auto real = to_real(word)) return *real;
  input.fail(word.empty() ? fmt::format("the {} is missing", what) : why_not_real(word));
}

// Reads the rest of an entry's line.
std::complex<double> read_value(const TextInput& input, std::string_view line, Field field) {
  if (field == Field::pattern) {
    expect_line_end(input, line, "a pattern, without values");
    return 1;
  }
  const double real = take_real(input, line, "value");
  const double imaginary = field == Field::complex ? take_real(input, line, "imaginary part") : 0;
  expect_line_end(input, line,
                  field == Field::complex ? "one complex value a line" : "one real value a line");
  return {real, imaginary};
}

// Calls `read` on the line of each entry, and holds the file to the number that it declares.
template <class Read>
void for_each_entry_line(TextInput& input, const MatrixHeader& header, Read read) {
  std::int64_t found = 0;
  for (std::string_view line; next_data_line(input, line);) {
    if (found++ < header.stored) read(line);
  }
  if (found == header.stored) return;
  input.fail_at(header.size_line, fmt::format("the size line calls for {} entries, but the file holds {}",
                                              header.stored, found));
}

void read_coordinates(TextInput& input, Object object, const MatrixHeader& header, const EntrySink& sink) {
  for_each_entry_line(input, header, [&](std::string_view line) {
    const std::int64_t row = take_index(input, line, header.rows, "row");
    const std::int64_t column = object == Object::vector ? 0 : take_index(input, line, header.cols, "column");
    sink(row, column, read_value(input, line, header.field));
  });
}

// Column after column; with a symmetry, the lower triangle only, and no diagonal if it is skew.
void read_array(TextInput& input, const MatrixHeader& header, const EntrySink& sink) {
  const auto first_row = [&](std::int64_t column) -> std::int64_t {
    if (header.symmetry == Symmetry::general) return 0;
    return header.symmetry == Symmetry::skew ? column + 1 : column;
  };
  std::int64_t column = 0;
  std::int64_t row = first_row(0);
  for_each_entry_line(input, header, [&](std::string_view line) {
    sink(row, column, read_value(input, line, header.field));
    if (++row == header.rows) row = first_row(++column);
  });
}

}  // namespace

bool is_matrix_market_banner(std::string_view line) {
  std::string_view rest = after_percent_signs(line);
  const bool has_percent = line.substr(0, line.size() - rest.size()).find('%') != std::string_view::npos;
  return has_percent && lower_case(take_word(rest)) == "matrixmarket";
}

MatrixFile open_matrix_market(TextInput& input, std::string_view banner) {
  MatrixHeader header;
  const Object object = read_banner(input, banner, header);
  read_size_line(input, object, header);
  return {header, [&input, object, header](const EntrySink& sink) {
            header.is_dense ? read_array(input, header, sink) : read_coordinates(input, object, header, sink);
          }};
}

}  // namespace ksparse::detail
