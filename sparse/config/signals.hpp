#pragma once

// What the signal handlers of the library and of the profiler's plug-in share.

#include <unistd.h>

#include <array>
#include <csignal>
#include <string_view>

namespace ksparse::detail {

/// Writes to standard error. Safe in a signal handler.
inline void say(std::string_view text) {
  for (ssize_t written = 0; !text.empty(); text.remove_prefix(written)) {
    written = write(STDERR_FILENO, text.data(), text.size());
    if (written <= 0) return;
  }
}

/// Lets a handler run when the calling thread has overflowed its stack. For one thread only.
inline void provide_spare_stack() {
  static std::array<char, 1 << 20> spare;
  if (stack_t stack{}; sigaltstack(nullptr, &stack) == 0 && (stack.ss_flags & SS_DISABLE) != 0) {
    stack.ss_sp = spare.data();
    stack.ss_size = spare.size();
    stack.ss_flags = 0;
    sigaltstack(&stack, nullptr);
  }
}

}  // namespace ksparse::detail
