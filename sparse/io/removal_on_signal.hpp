#pragma once

#include <string>

namespace ksparse::detail {

/// While it lives, SIGINT, SIGTERM or SIGHUP removes a file before it ends the process. A signal that the
/// application handles or ignores is left alone.
class RemovalOnSignal {
 public:
  explicit RemovalOnSignal(const std::string& path);
  ~RemovalOnSignal();
  RemovalOnSignal(const RemovalOnSignal&) = delete;
  RemovalOnSignal& operator=(const RemovalOnSignal&) = delete;

 private:
  struct Slot;
  static void remove_and_end(int signal);
  Slot* slot_ = nullptr;
};

}  // namespace ksparse::detail
