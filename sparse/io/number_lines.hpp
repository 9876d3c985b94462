#pragma once

// The lines of a text that has no header of its own, and the numbers on them.

#include <ksparse/io/matrix_file.hpp>

#include <deque>

namespace ksparse::detail {

struct NumberedLine {
  std::string text;
  std::int64_t number;
};

/// What the comments before a variable say in Octave's text files.
struct OctaveHeader {
  std::string type;
  std::optional<std::int64_t> rows;
  std::optional<std::int64_t> entries;  // of a sparse matrix

  bool is_sparse() const { return type.rfind("sparse ", 0) == 0; }
  bool is_dense() const { return !type.empty() && !is_sparse(); }
};

class NumberLines {
 public:
  /// `head` holds the lines that have already been taken from `input`.
  NumberLines(TextInput& input, std::deque<NumberedLine> head) : input_(input), head_(std::move(head)) {}

  /// Moves to the next line with content. Passes over `%` and `#` comments, and over what PETSc's viewers and
  /// a MATLAB assignment put around numbers.
  bool next();
  std::string_view text() const { return text_; }
  std::int64_t line_number() const { return line_number_; }

  /// The line's fields, which stand between blanks, commas or semicolons.
  const std::vector<std::string_view>& fields();
  /// The same, as numbers.
  const std::vector<double>& numbers();
  /// Whether any field is a number, or stands for one.
  bool holds_numbers();

  /// From a comment such as `% size 2 x 2` or `% Size = 2 2`, or from Octave's, before the numbers.
  const std::optional<std::pair<std::int64_t, std::int64_t>>& declared_size() const { return declared_size_; }
  /// The MATLAB variable that the numbers are assigned to, if any.
  const std::string& variable() const { return variable_; }
  const OctaveHeader& octave() const { return octave_; }

  /// Refuses to go on if `doubles` numbers, and room to work on them, cannot fit in memory.
  void check_room(std::size_t doubles) const;

  const TextInput& input() const { return input_; }
  [[noreturn]] void fail(const std::string& cause) const { input_.fail_at(line_number_, cause); }

 private:
  bool next_raw();
  void read_comment(std::string_view comment);
  void read_octave_keyword(std::string_view keyword, std::string_view value);

  TextInput& input_;
  std::deque<NumberedLine> head_;
  std::string held_;
  std::string_view text_;
  std::int64_t line_number_ = 0;
  bool has_begun_ = false;
  std::vector<std::string_view> fields_;
  std::vector<double> numbers_;
  std::optional<std::pair<std::int64_t, std::int64_t>> declared_size_;
  std::string variable_;
  OctaveHeader octave_;
  double memory_limit_ = memory_limit();
};

}  // namespace ksparse::detail
