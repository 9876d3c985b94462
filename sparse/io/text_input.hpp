#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <string_view>
#include <vector>

namespace ksparse::detail {

/// Streams the lines of a plain or gzipped file, whichever way they end, and words the errors about it.
class TextInput {
 public:
  static constexpr std::size_t longest_line = std::size_t{1} << 20;

  explicit TextInput(const std::string& path);
  ~TextInput();
  TextInput(const TextInput&) = delete;
  TextInput& operator=(const TextInput&) = delete;

  /// The file's first `count` bytes, or all if it has fewer. They stay valid until the next call. For a
  /// binary file, or before `begin_text`.
  std::string_view first_bytes(std::size_t count);

  /// Refuses a file that is not text. Comes before the first line is read.
  void begin_text();

  /// Sets `line` to the next line, which stays valid until the next call. False at the end of the file.
  bool next_line(std::string_view& line);

  /// As messages show it.
  const std::string& path() const { return path_; }

  /// Of the line last returned, from 1.
  std::int64_t line_number() const { return line_number_; }

  /// Throws "<path>:<line>: <cause>", for the line last returned or a given one. Line 0 is the whole file.
  [[noreturn]] void fail(const std::string& cause) const { fail_at(line_number_, cause); }
  [[noreturn]] void fail_at(std::int64_t line, const std::string& cause) const;

 private:
  struct File;

  std::size_t read_bytes();
  void unify_line_ends(std::size_t from);
  bool refill();

  std::string path_;
  std::unique_ptr<File> file_;
  std::vector<char> buffer_;
  std::size_t begin_ = 0;  // [begin_, end_) is read but not yet returned
  std::size_t end_ = 0;
  bool after_carriage_return_ = false;
  std::int64_t line_number_ = 0;
};

}  // namespace ksparse::detail
