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

// AMGX and Lis may put b and x after a matrix's entries. AMGX says so in a comment, and gives each vector's
// values, with or without their number before them. Lis adds two flags to the size line, and gives each value
// after its index.
struct Appendix {
  bool has_rhs = false;
  bool has_solution = false;
  bool is_indexed = false;

  int vectors() const { return (has_rhs ? 1 : 0) + (has_solution ? 1 : 0); }
};

void read_amgx_comment(const TextInput& input, std::string_view comment, Appendix& appendix) {
  const std::string_view name = take_word(comment);
  if (name != "%%AMGX" && name != "%%NVAMG") return;
  for (std::string_view word; !(word = take_word(comment)).empty();) {
    appendix.has_rhs = appendix.has_rhs || word == "rhs";
    appendix.has_solution = appendix.has_solution || word == "solution";
    if (word == "diagonal") input.fail("AMGX's separate diagonal is not read; write it among the entries");
  }
}

Appendix read_size_line(TextInput& input, Object object, MatrixHeader& header) {
  Appendix appendix;
  std::string_view line;
  do {
    if (!input.next_line(line)) input.fail("the file ends before its size line");
    line = trimmed(line);
    if (object == Object::matrix && !header.is_dense) read_amgx_comment(input, line, appendix);
  } while (line.empty() || line.front() == '%');
  header.size_line = input.line_number();
  header.rows = parse_count(input, take_word(line), "rows");
  header.cols = object == Object::vector ? 1 : parse_count(input, take_word(line), "columns");
  check_shape(input, header);
  // Lis gives a vector's length alone.
  const bool is_full = header.is_dense || (object == Object::vector && line.empty());
  header.stored = is_full ? dense_entries(input, header) : parse_count(input, take_word(line), "entries");
  std::string_view after_flags = line;
  const std::string_view rhs_flag = take_word(after_flags);
  const std::string_view solution_flag = take_word(after_flags);
  const auto is_flag = [](std::string_view word) { return word == "0" || word == "1"; };
  if (object == Object::matrix && !header.is_dense && is_flag(rhs_flag) && is_flag(solution_flag)) {
    appendix = {rhs_flag == "1", solution_flag == "1", true};
    line = after_flags;
  }
  expect_line_end(input, line, header.is_dense ? "the size alone" : "the size and the number of entries");
  return appendix;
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
void for_each_entry_line(TextInput& input, const MatrixHeader& header, const Appendix& appendix, Read read) {
  const std::int64_t most = appendix.vectors() > 0 ? header.stored : INT64_MAX;
  std::int64_t found = 0;
  for (std::string_view line; found < most && next_data_line(input, line);) {
    if (found++ < header.stored) read(line);
  }
  if (found == header.stored) return;
  input.fail_at(header.size_line, fmt::format("the size line calls for {} entries, but the file holds {}",
                                              header.stored, found));
}

void read_coordinates(TextInput& input, Object object, const MatrixHeader& header, const Appendix& appendix,
                      const EntrySink& sink) {
  for_each_entry_line(input, header, appendix, [&](std::string_view line) {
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
  for_each_entry_line(input, header, {}, [&](std::string_view line) {
    sink(row, column, read_value(input, line, header.field));
    if (++row == header.rows) row = first_row(++column);
  });
}

std::optional<HostArray> read_appendix(TextInput& input, const MatrixHeader& header,
                                       const Appendix& appendix) {
  HostArray rhs{header.rows, 1, header.field == Field::complex, {}};
  const Field field = rhs.is_complex ? Field::complex : Field::real;
  std::vector<std::complex<double>> values;  // of b, and perhaps its length before them
  std::int64_t found = 0;
  for (std::string_view line; next_data_line(input, line); ++found) {
    if (found > header.rows) continue;
    if (appendix.is_indexed) {
      const std::int64_t row = take_index(input, line, header.rows, "row");
      if (row != found % header.rows)
        input.fail(fmt::format("expected row {} of the vector after the entries", found % header.rows + 1));
    }
    std::string_view rest = line;
    const bool could_be_length = found == 0 || found == header.rows;
    values.push_back(could_be_length && to_integer(take_word(rest)) == header.rows && trimmed(rest).empty()
                         ? static_cast<double>(header.rows)
                         : read_value(input, line, field));
  }
  if (found == 0) return std::nullopt;
  const std::int64_t lengths = found / appendix.vectors() - header.rows;
  const bool has_length =
      lengths == 1 && !appendix.is_indexed && values[0] == static_cast<double>(header.rows);
  if (found % appendix.vectors() != 0 || (lengths != 0 && !has_length)) {
    input.fail_at(
        header.size_line,
        fmt::format("{} lines follow the {} entries, which does not make {} of {} rows", found, header.stored,
                    appendix.vectors() == 1 ? "a vector" : "two vectors", header.rows));
  }
  if (!appendix.has_rhs) return std::nullopt;
  for (std::int64_t row = 0; row < header.rows; ++row) append(rhs, values[lengths + row]);
  return rhs;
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
  const Appendix appendix = read_size_line(input, object, header);
  MatrixFile file{header, [&input, object, header, appendix](const EntrySink& sink) {
                    header.is_dense ? read_array(input, header, sink)
                                    : read_coordinates(input, object, header, appendix, sink);
                  }};
  if (appendix.vectors() > 0)
    file.read_rhs = [&input, header, appendix] { return read_appendix(input, header, appendix); };
  return file;
}

}  // namespace ksparse::detail
