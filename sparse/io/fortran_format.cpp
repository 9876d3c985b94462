#include <ksparse/io/fortran_format.hpp>
#include <ksparse/io/words.hpp>

#include <algorithm>
#include <string>

namespace ksparse::detail {
namespace {

constexpr int largest_number = 4096;  // in a format, and of the columns and steps that it expands to
constexpr int deepest_group = 4;

// group = "(" item {[","] item} ")";  item = [n] group | k "p" | n "x" | [n] letter width ["." d ["e" e]]
class FormatParser {
 public:
  explicit FormatParser(std::string_view format) : rest_(format) {}

  std::vector<FortranField> fields() {
    if (!group(0) || !rest_.empty()) fields_.clear();
    return fields_;
  }

 private:
  bool accept(std::string_view text) {
    if (rest_.substr(0, text.size()) != text) return false;
    rest_.remove_prefix(text.size());
    return true;
  }

  int number_or(int absent) {
    if (rest_.empty() || !is_digit(rest_.front())) return absent;
    int number = 0;
    for (; !rest_.empty() && is_digit(rest_.front()); rest_.remove_prefix(1)) {
      number = std::min(10 * number + (rest_.front() - '0'), largest_number + 1);
    }
    return number;
  }

  bool group(int depth) {
    if (depth > deepest_group || !accept("(")) return false;
    while (!accept(")")) {
      if (!item(depth)) return false;
      accept(",");
    }
    return true;
  }

  bool item(int depth) {
    const bool is_negative = accept("-");
    const int count = number_or(1);
    if (accept("p")) {
      scale_ = is_negative ? -count : count;
      return true;
    }
    if (is_negative || count == 0) return false;
    if (accept("x")) {
      column_ += count;
      return column_ <= largest_number;
    }
    const std::string_view repeated = rest_;
    for (int turn = 0; turn < count; ++turn) {
      rest_ = repeated;
      if (++steps_ > largest_number) return false;
      if (!(rest_.substr(0, 1) == "(" ? group(depth + 1) : descriptor())) return false;
    }
    return true;
  }

  bool descriptor() {
    FortranField field;
    field.is_integer = accept("i");
    if (!(field.is_integer || accept("es") || accept("en") || accept("e") || accept("d") || accept("f") ||
          accept("g"))) {
      return false;
    }
    field.start = column_;
    field.width = number_or(0);
    const int decimals = accept(".") ? number_or(0) : 0;
    if (!field.is_integer) {
      field.decimals = decimals;
      field.scale = scale_;
      if (accept("e")) number_or(0);
    }
    column_ += field.width;
    fields_.push_back(field);
    return field.width > 0 && column_ <= largest_number;
  }

  std::string_view rest_;
  std::vector<FortranField> fields_;
  std::size_t column_ = 0;
  int scale_ = 0;
  int steps_ = 0;
};

void remove_blanks(std::string& text) {
  text.erase(std::remove_if(text.begin(), text.end(), [](char c) { return is_blank(c); }), text.end());
}

}  // namespace

std::vector<FortranField> parse_fortran_format(std::string_view format) {
  std::string text = lower_case(format);
  remove_blanks(text);
  return FormatParser(text).fields();
}

std::optional<std::int64_t> fortran_integer(std::string_view text) {
  auto number = take_digits(text);
  if (!number) number = to_integer(take_word(text));
  return take_word(text).empty() ? number : std::nullopt;
}

std::optional<double> fortran_real(std::string_view text, const FortranField& field) {
  if (field.is_integer) {
    const auto integer = fortran_integer(text);
    return integer ? std::optional(static_cast<double>(*integer)) : std::nullopt;
  }
  thread_local std::string number;
  number.assign(text);

  // With a point and an exponent such as E+01, as nearly all numbers have, the format plays no part.
  if (const std::size_t size = number.size(); size > 4 && number.find('.') != std::string::npos) {
    if (number[size - 4] == 'D') number[size - 4] = 'E';
    if (const auto real = number[size - 4] == 'E' ? to_real(number) : std::nullopt) return real;
  }
  remove_blanks(number);

  std::size_t end = !number.empty() && (number[0] == '+' || number[0] == '-') ? 1 : 0;
  const std::size_t first_digit = end;
  bool has_point = false;
  for (; end < number.size() && (is_digit(number[end]) || number[end] == '.'); ++end) {
    has_point |= number[end] == '.';
  }
  if (end == first_digit) return to_real(number);  // Inf and NaN

  // Respell the exponent, so that the one rounding is that of the whole number.
  std::int64_t exponent = -field.scale;
  if (end < number.size()) {
    const bool has_letter = std::string_view("EeDdQq").find(number[end]) != std::string_view::npos;
    const auto written = to_integer(std::string_view(number).substr(has_letter ? end + 1 : end));
    if (!written) return std::nullopt;
    exponent = std::clamp<std::int64_t>(*written, INT32_MIN, INT32_MAX);
  }
  if (!has_point) exponent -= field.decimals;
  number.resize(end);
  if (exponent != 0) number += 'e' + std::to_string(exponent);
  return to_real(number);
}

}  // namespace ksparse::detail
