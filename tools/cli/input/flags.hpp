#pragma once

// Flags by the kind of their value. Numbers are spelled as in the files, whatever the locale.

#include "request.hpp"

#include <ksparse/io/words.hpp>

#include <CLI/CLI.hpp>

#include <cmath>
#include <limits>

namespace ksparse::cli {

/// `re`, `imi` or `re+imi`.
inline std::optional<std::complex<double>> to_complex(std::string_view word) {
  if (const auto real = detail::to_real(word); real || word.empty() || word.back() != 'i') return real;
  word.remove_suffix(1);
  for (std::size_t split = word.size(); split-- > 0;) {
    if (split > 0 && word[split] != '+' && word[split] != '-') continue;
    const auto real = split > 0 ? detail::to_real(word.substr(0, split)) : 0.0;
    const auto imaginary = detail::to_real(word.substr(split));
    if (real && imaginary) return std::complex<double>(*real, *imaginary);
  }
  return std::nullopt;
}

/// Adds flags to a command, under one heading of its help.
class Flags {
 public:
  explicit Flags(CLI::App& command, std::string heading = "Options")
      : command_(command), heading_(std::move(heading)) {}

  void toggle(const char* flag, bool& value, const char* help) const {
    command_.add_flag(flag, value, help)->group(heading_);
  }

  void file(const char* flag, Path& path, const char* help) const {
    add(flag, "FILE", "a file name", help, [&path](const std::string& word) {
      path = word;
      return !word.empty();
    });
  }

  void count(const char* flag, int& value, int least, const char* help,
             int most = std::numeric_limits<int>::max()) const {
    const std::string range = "a whole number from " + std::to_string(least) + " to " + std::to_string(most);
    add(flag, "N", range, help, [&value, least, most](const std::string& word) {
      const auto number = detail::to_integer(word);
      value = static_cast<int>(number.value_or(0));
      return number && *number >= least && *number <= most;
    });
  }

  void positive(const char* flag, double& value, const char* help) const {
    add(flag, "X", "a positive number", help,
        [&value](const std::string& word) { return read_finite(word, value) && value > 0; });
  }

  void non_negative(const char* flag, double& value, const char* help) const {
    add(flag, "X", "a number, 0 or more", help,
        [&value](const std::string& word) { return read_finite(word, value) && value >= 0; });
  }

  void scalar(const char* flag, std::complex<double>& value, const char* help) const {
    add(flag, "X", "a number such as 2.5 or 1-2i", help, [&value](const std::string& word) {
      const auto number = to_complex(word);
      value = number.value_or(0.0);
      return number.has_value();
    });
  }

  template <class Value, class Target>
  void choice(const char* flag, Target& target, const Names<Value>& names, const char* help) const {
    std::string list;
    for (const auto& name : names) list += (list.empty() ? "" : "|") + name.first;
    add(flag, list, list, help, [&target, &names](const std::string& word) {
      for (const auto& [name, value] : names) {
        if (detail::lower_case(name) != detail::lower_case(word)) continue;
        target = value;
        return true;
      }
      return false;
    });
  }

 private:
  static bool read_finite(const std::string& word, double& value) {
    value = detail::to_real(word).value_or(NAN);
    return std::isfinite(value);
  }

  void add(const char* flag, const std::string& type, const std::string& expected, const char* help,
           const std::function<bool(const std::string&)>& take) const {
    const auto take_or_refuse = [=](const std::string& word) {
      if (!take(word))
        throw CLI::ValidationError(flag, "expected " + expected + ", given " + detail::quote(word));
    };
    command_.add_option_function<std::string>(flag, take_or_refuse, help)->type_name(type)->group(heading_);
  }

  CLI::App& command_;
  std::string heading_;
};

}  // namespace ksparse::cli
