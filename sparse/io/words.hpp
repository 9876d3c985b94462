#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

// The words and numbers of a line of text. Nothing here depends on the locale.
namespace ksparse::detail {

inline bool is_blank(char c) { return c == ' ' || c == '\t'; }
inline bool is_digit(char c) { return c >= '0' && c <= '9'; }
inline bool is_digits(std::string_view text) {
  return !text.empty() && text.find_first_not_of("0123456789") == std::string_view::npos;
}

inline bool starts_with(std::string_view text, std::string_view start) {
  return text.substr(0, start.size()) == start;
}
inline bool ends_with(std::string_view text, std::string_view end) {
  return text.size() >= end.size() && text.substr(text.size() - end.size()) == end;
}

inline std::string_view trimmed(std::string_view text) {
  while (!text.empty() && is_blank(text.front())) text.remove_prefix(1);
  while (!text.empty() && is_blank(text.back())) text.remove_suffix(1);
  return text;
}

/// Removes the first blank-separated word from `text` and returns it; empty when none is left.
inline std::string_view take_word(std::string_view& text) {
  std::size_t begin = 0;
  while (begin < text.size() && is_blank(text[begin])) ++begin;
  std::size_t end = begin;
  while (end < text.size() && !is_blank(text[end])) ++end;
  const std::string_view word(text.data() + begin, end - begin);
  text.remove_prefix(end);
  return word;
}

/// The common case of `to_integer(take_word(text))` in one pass: a word of up to 18 digits and no sign.
/// Leaves any other word in `text`.
inline std::optional<std::int64_t> take_digits(std::string_view& text) {
  std::size_t begin = 0;
  while (begin < text.size() && is_blank(text[begin])) ++begin;
  std::size_t end = begin;
  std::uint64_t number = 0;
  for (; end < text.size() && is_digit(text[end]); ++end) number = 10 * number + (text[end] - '0');
  if (end == begin || end - begin > 18 || (end < text.size() && !is_blank(text[end]))) return std::nullopt;
  text.remove_prefix(end);
  return static_cast<std::int64_t>(number);
}

std::string lower_case(std::string_view text);

/// The whole of `word` as a decimal integer, with an optional sign.
std::optional<std::int64_t> to_integer(std::string_view word);

/// The whole of `word` as the nearest double, in C's spelling or Fortran's (1.5D+00, 1.5-300).
/// Nothing for a finite number beyond the range of double.
std::optional<double> to_real(std::string_view word);

/// Why `to_real` has nothing for `word`, as a clause of an error message.
std::string why_not_real(std::string_view word);

/// A word of a file as a message shows it: in quotes, short, and with all but printable ASCII escaped.
std::string quote(std::string_view word);

/// A path as a message shows it: whole, with control characters escaped.
std::string printable_path(std::string_view path);

}  // namespace ksparse::detail
