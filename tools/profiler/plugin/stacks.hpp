#pragma once

#include "plugin/recording.hpp"

#include <map>

namespace ksparse::prof {

/// Gives each distinct call stack a number, and records it once. For any thread.
class Stacks {
 public:
  explicit Stacks(Recording& recording) : recording_(recording) {}

  /// The number of the calling thread's stack. It takes some microseconds.
  int current();

 private:
  Recording& recording_;
  std::mutex mutex_;
  std::map<std::vector<void*>, int> numbers_;
};

}  // namespace ksparse::prof
