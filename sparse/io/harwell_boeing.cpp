#include <ksparse/io/fortran_format.hpp>
#include <ksparse/io/harwell_boeing.hpp>
#include <ksparse/io/words.hpp>

#include <fmt/core.h>

#include <algorithm>
#include <string>
#include <vector>

namespace ksparse::detail {
namespace {

using Format = std::vector<FortranField>;

struct Formats {
  Format pointers, indices, values;
};

bool next_filled_line(TextInput& input, std::string_view& line) {
  while (input.next_line(line)) {
    if (line.find_first_not_of(" \t") != std::string_view::npos) return true;
  }
  return false;
}

// Hands out the numbers of one section of the file, which starts on a line of its own.
template <class Number>
class Section {
 public:
  Section(TextInput& input, const Format& format, std::int64_t count, const char* what)
      : input_(input), format_(format), count_(count), what_(what) {}

  Number next() {
    if (next_ == numbers_.size()) read_line();
    return numbers_[next_++];
  }

 private:
  static std::optional<Number> convert(std::string_view text, [[maybe_unused]] const FortranField& field) {
    if constexpr (std::is_integral_v<Number>) {
      return fortran_integer(text);
    } else {
      return fortran_real(text, field);
    }
  }

  void read_line() {
    std::string_view line;
    if (!next_filled_line(input_, line)) {
      input_.fail(
          fmt::format("the header calls for {} {}, but the file ends after {}", count_, what_, read_));
    }
    numbers_.resize(std::min<std::int64_t>(static_cast<std::int64_t>(format_.size()), count_ - read_));
    if (!split_at_blanks(line)) split_by_width(line);
    read_ += static_cast<std::int64_t>(numbers_.size());
    next_ = 0;
  }

  // Some writers, SciPy's among them, declare wider fields than they write. A line that holds just the
  // numbers that are due, each apart and within its width, has one reading wherever they stand.
  bool split_at_blanks(std::string_view line) {
    for (std::size_t k = 0; k < numbers_.size(); ++k) {
      const std::string_view word = take_word(line);
      const auto number = word.size() <= format_[k].width ? convert(word, format_[k]) : std::nullopt;
      if (!number) return false;
      numbers_[k] = *number;
    }
    return take_word(line).empty();
  }

  void split_by_width(std::string_view line) {
    for (std::size_t k = 0; k < numbers_.size(); ++k) {
      const FortranField& field = format_[k];
      const std::string_view text = line.substr(std::min(field.start, line.size()), field.width);
      const auto number = convert(text, field);
      if (!number) refuse(text, field);
      numbers_[k] = *number;
    }
    const FortranField& last = format_.back();
    if (numbers_.size() == format_.size() || line.size() <= format_[numbers_.size()].start) return;
    std::string_view unused = line.substr(0, last.start + last.width).substr(format_[numbers_.size()].start);
    // Card decks pad the last line with zeros.
    if (unused.find_first_of("123456789") == std::string_view::npos) return;
    input_.fail(fmt::format("the header calls for {} {}, but {} follows them", count_, what_,
                            quote(take_word(unused))));
  }

  [[noreturn]] void refuse(std::string_view text, const FortranField& field) const {
    text.remove_prefix(std::min(text.find_first_not_of(" \t"), text.size()));
    std::string cause = "they are blank";
    if (!text.empty()) cause = field.is_integer ? quote(text) + " is not an integer" : why_not_real(text);
    input_.fail(fmt::format("columns {} to {} should hold one of the {} {}, but {}", field.start + 1,
                            field.start + field.width, count_, what_, cause));
  }

  TextInput& input_;
  const Format& format_;
  std::int64_t count_;
  const char* what_;
  std::int64_t read_ = 0;
  std::vector<Number> numbers_;  // of the current line
  std::size_t next_ = 0;
};

MatrixHeader read_type_line(const TextInput& input, std::string_view line) {
  const std::string_view written = take_word(line);
  const std::string type = lower_case(written);
  if (type[2] == 'e')
    input.fail(fmt::format("type {} is elemental; only assembled matrices are read", quote(written)));
  if (type[0] == 'q') input.fail(fmt::format("type {} keeps its values in another file", quote(written)));
  MatrixHeader header;
  if (type[0] == 'p') header.field = Field::pattern;
  if (type[0] == 'c') header.field = Field::complex;
  if (type[1] == 's') header.symmetry = Symmetry::symmetric;
  if (type[1] == 'z') header.symmetry = Symmetry::skew;
  if (type[1] == 'h') header.symmetry = Symmetry::hermitian;
  header.size_line = input.line_number();
  header.rows = parse_count(input, take_word(line), "rows");
  header.cols = parse_count(input, take_word(line), "columns");
  header.stored = parse_count(input, take_word(line), "entries");
  check_shape(input, header);
  // The column pointers and row indices are held until the values come.
  check_memory(input, header, 8 * (static_cast<double>(header.cols) + static_cast<double>(header.stored)));
  return header;
}

// Takes the next text in balanced parentheses.
Format take_format(const TextInput& input, std::string_view& line, const char* what) {
  const std::size_t begin = line.find('(');
  if (begin == std::string_view::npos) input.fail(fmt::format("the format of the {} is missing", what));
  std::size_t end = begin + 1;
  for (int depth = 1; depth > 0 && end < line.size(); ++end) {
    if (line[end] == '(') ++depth;
    if (line[end] == ')') --depth;
  }
  const std::string_view text = line.substr(begin, end - begin);
  line.remove_prefix(end);
  Format format = parse_fortran_format(text);
  if (format.empty()) {
    input.fail(
        fmt::format("the format of the {}, {}, is not a Fortran format of numbers", what, quote(text)));
  }
  return format;
}

std::vector<std::int64_t> read_pointers(TextInput& input, const MatrixHeader& header, const Format& format) {
  Section<std::int64_t> section(input, format, header.cols + 1, "column pointers");
  std::vector<std::int64_t> pointers;
  pointers.reserve(header.cols + 1);
  pointers.push_back(section.next());
  if (pointers[0] != 1) {
    input.fail(fmt::format("the first column pointer is {}: the format counts from 1", pointers[0]));
  }
  for (std::int64_t column = 0; column < header.cols; ++column) {
    const std::int64_t end = section.next();
    if (end < pointers.back())
      input.fail(fmt::format("the column pointers fall from {} to {}", pointers.back(), end));
    pointers.push_back(end);
  }
  if (pointers.back() - 1 != header.stored) {
    input.fail(fmt::format("the header calls for {} entries, but the column pointers span {}", header.stored,
                           pointers.back() - 1));
  }
  return pointers;
}

void read_columns(TextInput& input, const MatrixHeader& header, const Formats& formats,
                  const EntrySink& sink) {
  const std::vector<std::int64_t> pointers = read_pointers(input, header, formats.pointers);

  Section<std::int64_t> indices(input, formats.indices, header.stored, "row indices");
  std::vector<std::int64_t> rows;
  rows.reserve(header.stored);
  for (std::int64_t k = 0; k < header.stored; ++k) {
    rows.push_back(index_from_zero(input, indices.next(), header.rows, "row"));
  }

  const bool is_complex = header.field == Field::complex;
  Section<double> values(input, formats.values, header.stored * (is_complex ? 2 : 1), "values");
  for (std::int64_t column = 0; column < header.cols; ++column) {
    for (std::int64_t k = pointers[column] - 1; k < pointers[column + 1] - 1; ++k) {
      const double real = header.field == Field::pattern ? 1 : values.next();
      sink(rows[k], column, {real, is_complex ? values.next() : 0});
    }
  }

  // Right-hand sides may follow. They are passed over, to reach gzip's checksum.
  std::string_view unused;
  while (input.next_line(unused)) continue;
}

}  // namespace

bool is_harwell_boeing_type_line(std::string_view line) {
  const std::string type = lower_case(take_word(line));
  const auto is_among = [](char c, std::string_view letters) {
    return letters.find(c) != std::string_view::npos;
  };
  return type.size() == 3 && is_among(type[0], "rcipq") && is_among(type[1], "suhzr") &&
         is_among(type[2], "ae") && to_real(take_word(line));
}

MatrixFile open_harwell_boeing(TextInput& input, std::string_view line_counts, std::string_view type_line) {
  const MatrixHeader header = read_type_line(input, type_line);

  std::string_view line;
  if (!next_filled_line(input, line)) input.fail("the file ends before its line of formats");
  Formats formats;
  formats.pointers = take_format(input, line, "column pointers");
  formats.indices = take_format(input, line, "row indices");
  if (header.field != Field::pattern && header.stored > 0)
    formats.values = take_format(input, line, "values");

  // The fifth count, which Rutherford-Boeing lacks, is of the right-hand sides' lines; they add a header
  // line.
  for (int skipped = 0; skipped < 4; ++skipped) take_word(line_counts);
  if (to_integer(take_word(line_counts)).value_or(0) > 0) next_filled_line(input, line);

  return {header,
          [&input, header, formats](const EntrySink& sink) { read_columns(input, header, formats, sink); }};
}

}  // namespace ksparse::detail
