#include <ksparse/io/words.hpp>

#include <fmt/core.h>

#include <charconv>
#include <clocale>
#include <cmath>
#include <cstdlib>

namespace ksparse::detail {
namespace {

// std::from_chars takes no plus sign.
std::string_view without_plus(std::string_view word) {
  if (word.size() > 1 && word[0] == '+' && word[1] != '-') word.remove_prefix(1);
  return word;
}

template <class Number>
std::errc parse_whole(std::string_view word, Number& number) {
  const char* end = word.data() + word.size();
  const auto [stop, error] = std::from_chars(&word.front(), end, number);
  return stop == end ? error : std::errc::invalid_argument;
}

std::errc parse_real(std::string_view word, double& number) {
  if (word.empty()) return std::errc::invalid_argument;
  word = without_plus(word);
  if (parse_whole(word, number) == std::errc{}) return {};

  thread_local std::string spelled;
  spelled.assign(word);
  for (char& c : spelled) {
    if (c == 'D' || c == 'd' || c == 'Q' || c == 'q') c = 'e';
  }
  // Fortran drops the letter to make room for a third digit of exponent.
  const std::size_t size = spelled.size();
  if (size > 5 && (spelled[size - 4] == '-' || spelled[size - 4] == '+') && is_digit(spelled[size - 5]) &&
      spelled.find('.') != std::string::npos) {
    spelled.insert(size - 4, 1, 'e');
  }
  const std::errc error = parse_whole(spelled, number);
  if (error != std::errc::result_out_of_range) return error;

  // from_chars reports underflow, which rounds, and overflow, which cannot, alike.
  static const locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);
  number = strtod_l(spelled.c_str(), nullptr, c_locale);
  return std::isinf(number) ? error : std::errc{};
}

template <class Keep>
std::string escape_unless(std::string_view text, Keep keep) {
  std::string result;
  for (const char c : text) {
    const auto byte = static_cast<unsigned char>(c);
    result += keep(byte) ? std::string(1, c) : fmt::format("\\x{:02x}", byte);
  }
  return result;
}

}  // namespace

std::string lower_case(std::string_view text) {
  std::string result(text);
  for (char& c : result) {
    if (c >= 'A' && c <= 'Z') c = static_cast<char>(c - 'A' + 'a');
  }
  return result;
}

std::optional<std::int64_t> to_integer(std::string_view word) {
  std::int64_t number = 0;
  if (word.empty() || parse_whole(without_plus(word), number) != std::errc{}) return std::nullopt;
  return number;
}

std::optional<double> to_real(std::string_view word) {
  double number = 0;
  if (parse_real(word, number) != std::errc{}) return std::nullopt;
  return number;
}

std::string why_not_real(std::string_view word) {
  double number = 0;
  if (parse_real(word, number) == std::errc::result_out_of_range) {
    return quote(word) + " is beyond the range of double precision";
  }
  if (word.find(',') != std::string_view::npos) {
    return quote(word) +
           " is not a number: write a decimal point, not a comma, and put blanks between numbers";
  }
  return quote(word) + " is not a number";
}

std::string quote(std::string_view word) {
  constexpr std::size_t longest = 40;
  const auto shown =
      escape_unless(word.substr(0, longest), [](int byte) { return byte >= ' ' && byte <= '~'; });
  return "'" + shown + (word.size() > longest ? "...'" : "'");
}

std::string printable_path(std::string_view path) {
  if (path.empty()) return "''";
  return escape_unless(path, [](int byte) { return byte >= ' ' && byte != 0x7f; });
}

}  // namespace ksparse::detail
