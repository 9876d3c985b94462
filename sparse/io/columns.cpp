#include <ksparse/io/columns.hpp>
#include <ksparse/io/words.hpp>

#include <fmt/core.h>

#include <algorithm>

namespace ksparse::detail {
namespace {

/// Whether `text` is digits in groups of three, as in 1.234.567, or digits alone.
bool is_grouped(std::string_view text, char separator) {
  for (; text.size() > 4 && text[text.size() - 4] == separator; text.remove_suffix(4)) {
    if (!is_digits(text.substr(text.size() - 3))) return false;
  }
  return is_digits(text);
}

/// Whether a line could be one number, with a decimal comma or with commas between its thousands.
bool could_be_one_number(std::string_view text) {
  if (text.front() == '-' || text.front() == '+') text.remove_prefix(1);
  const auto has_form = [&](char point, char separator) {
    const std::size_t at = std::min(text.find(point), text.size());
    const std::string_view fraction = text.substr(std::min(at + 1, text.size()));
    return is_grouped(text.substr(0, at), separator) &&
           (at == text.size() || (!fraction.empty() && is_digit(fraction.front()) &&
                                  to_real("0." + std::string(fraction)).has_value()));
  };
  return has_form(',', '.') || has_form('.', ',');
}

/// Watches for a file such as "1,5" and "2,25", which is two columns or one with decimal commas.
class CommaDoubt {
 public:
  void see(const NumberLines& lines) {
    const std::string_view text = lines.text();
    if (is_settled_ || text.find(',') == std::string_view::npos) return;
    is_settled_ = !could_be_one_number(text);
    if (first_.number == 0) first_ = {std::string(text), lines.line_number()};
    // A spreadsheet writes no decimal fraction that ends in a zero.
    ends_in_zero_ =
        ends_in_zero_ || (text.back() == '0' && text.find_first_of(".eE") == std::string_view::npos);
    leads_with_zero_ =
        leads_with_zero_ || (text.find(",0") != std::string_view::npos && !ends_with(text, ",0"));
  }
  void settle() { is_settled_ = true; }

  void refuse_if_open(const TextInput& input) const {
    if (is_settled_ || first_.number == 0) return;
    const std::string name = lower_case(input.path());
    if (ends_in_zero_ && !leads_with_zero_ && (ends_with(name, ".csv") || ends_with(name, ".csv.gz"))) return;
    input.fail_at(
        first_.number,
        fmt::format("{} could be several columns, or one number with a decimal comma or grouped "
                    "digits; put blanks between columns, and write numbers with a decimal point alone",
                    quote(first_.text)));
  }

 private:
  NumberedLine first_{"", 0};
  bool is_settled_ = false;
  bool ends_in_zero_ = false;
  bool leads_with_zero_ = false;
};

/// hypre's IJ vector: its first and last index, and then each index with its value.
bool is_hypre_vector(const std::vector<double>& numbers, std::size_t width) {
  const std::size_t rows = numbers.size() / width - 1;
  if (width != 2 || rows < 2 || numbers[1] - numbers[0] + 1 != static_cast<double>(rows)) return false;
  for (std::size_t row = 0; row < rows; ++row) {
    if (numbers[2 * row + 2] != numbers[0] + static_cast<double>(row)) return false;
  }
  return true;
}

}  // namespace

MatrixFile open_columns(NumberLines& lines, const ReadLimits& limits) {
  if (lines.octave().is_sparse())
    lines.fail("this is a sparse matrix of Octave's; for a vector, save full(b)");
  CommaDoubt doubt;
  if (!lines.holds_numbers()) {
    // A line of headings. One that is empty stands over row numbers, which are no vector.
    const std::vector<std::string_view>& headings = lines.fields();
    if (std::count(headings.begin(), headings.end(), "") > 0)
      lines.fail("a column has no heading, so it may hold row numbers; leave it out");
    const std::size_t named = headings.size();
    const NumberedLine heading{std::string(lines.text()), lines.line_number()};
    if (!lines.next() || !lines.holds_numbers())
      refuse_unknown_format(lines.input(), heading.number, heading.text, "columns of numbers");
    if (named > 1 && named == lines.fields().size() && heading.text.find(',') != std::string::npos)
      doubt.settle();
  }
  const std::size_t width = lines.fields().size();
  MatrixHeader header;
  header.cols = static_cast<std::int64_t>(width);
  header.is_dense = true;
  std::vector<double> numbers;
  do {
    doubt.see(lines);
    const std::vector<double>& row = lines.numbers();
    if (row.size() != width) {
      doubt.refuse_if_open(lines.input());
      lines.fail(fmt::format("this line has {} columns, but the first has {}", row.size(), width));
    }
    header.size_line = lines.line_number();
    header.stored = ++header.rows * header.cols;
    check_limits(lines.input(), header, limits);
    lines.check_room(numbers.size() + width);
    numbers.insert(numbers.end(), row.begin(), row.end());
  } while (lines.next());
  doubt.refuse_if_open(lines.input());
  header.size_line = 0;
  const bool is_hypre = is_hypre_vector(numbers, width);
  if (is_hypre) {
    header.stored = --header.rows;
    header.cols = 1;
  }
  return {header,
          [numbers = std::move(numbers), header, width, first = is_hypre ? 3 : 0](const EntrySink& sink) {
            for (std::int64_t column = 0; column < header.cols; ++column) {
              for (std::int64_t row = 0; row < header.rows; ++row)
                sink(row, column, numbers[first + row * width + column]);
            }
          }};
}

}  // namespace ksparse::detail
