#pragma once

#include "stopwatch.hpp"

#include <unistd.h>
#include <cstdio>
#include <string>

namespace ksparse::cli {

/// A line of progress on standard error that overwrites itself, if that is a terminal.
class StatusLine {
 public:
  StatusLine() = default;
  ~StatusLine() { clear(); }
  StatusLine(const StatusLine&) = delete;
  StatusLine& operator=(const StatusLine&) = delete;

  /// Whether a terminal has gone a tenth of a second without news.
  bool is_due() const { return is_terminal_ && since_shown_.seconds() >= 0.1; }

  void show(const std::string& text) {
    if (!is_terminal_) return;
    std::fprintf(stderr, "\r%-*s\r", width_, text.c_str());
    width_ = static_cast<int>(text.size());
    since_shown_ = {};
  }

  void clear() {
    if (width_ > 0) show("");
  }

 private:
  bool is_terminal_ = isatty(STDERR_FILENO) != 0;
  int width_ = 0;
  Stopwatch since_shown_;
};

}  // namespace ksparse::cli
