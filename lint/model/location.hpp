#pragma once

#include <string>
#include <string_view>
#include <tuple>

namespace label_lint {

/// A place in a file. `file` is an interned real path; `line` and `column` (in bytes) count from 1.
struct Location {
  std::string_view file;
  unsigned offset = 0;
  unsigned line = 0;
  unsigned column = 0;

  friend bool operator<(const Location& a, const Location& b) {
    return std::tie(a.file, a.offset) < std::tie(b.file, b.offset);
  }
  friend bool operator==(const Location& a, const Location& b) {
    return a.offset == b.offset && a.file == b.file;
  }
};

/// The bytes [begin, end) of a file.
struct Span {
  unsigned begin = 0;
  unsigned end = 0;

  bool holds(unsigned offset) const { return begin <= offset && offset < end; }
  friend bool operator<(const Span& a, const Span& b) {
    return std::tie(a.begin, a.end) < std::tie(b.begin, b.end);
  }
};

struct Note {
  Location where;
  std::string message;
};

/// Replaces `span` of `file` by `text`.
struct Edit {
  std::string_view file;
  Span span;
  std::string text;

  friend bool operator<(const Edit& a, const Edit& b) {
    return std::tie(a.file, a.span, a.text) < std::tie(b.file, b.span, b.text);
  }
};

}  // namespace label_lint
