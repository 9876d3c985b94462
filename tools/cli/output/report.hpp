#pragma once

#include <cstdint>
#include <string>
#include <utility>
#include <variant>
#include <vector>

namespace ksparse::cli {

/// What a command found, as lines for people and as values for programs.
class Report {
 public:
  using Value = std::variant<bool, std::int64_t, double, std::string, std::vector<std::int64_t>,
                             std::vector<double>, std::vector<std::string>>;

  void say(const std::string& heading, const std::string& text);

  /// A key such as "diagonal/zero" stands in a nested object.
  void set(const std::string& key, const Value& value);

  const std::string& text() const { return text_; }
  /// A number that is not finite becomes null.
  std::string json() const;

 private:
  std::string text_;
  std::vector<std::pair<std::string, Value>> values_;
};

/// `text` as valid UTF-8 on one line, without the characters that a terminal would obey.
std::string printable(const std::string& text);

/// "1 row", "2 rows".
std::string counted(std::int64_t count, const char* noun);

}  // namespace ksparse::cli
