#pragma once

#include "plugin/recording.hpp"

#include <map>
#include <unordered_map>

namespace ksparse::prof {

/// Follows the bytes in use in each memory space, and the largest allocations at its peak, from any thread.
class MemoryRecorder {
 public:
  explicit MemoryRecorder(Recording& recording) : recording_(recording) {}

  void allocate(const std::string& space_name, const char* label, const void* address, std::uint64_t bytes);

  /// Ignores a block that was allocated before the plug-in was loaded.
  void deallocate(const std::string& space_name, const void* address);

 private:
  struct Block {
    std::string label;
    std::string json;  // made when it is first among the largest
  };
  using Blocks = std::multimap<std::uint64_t, Block, std::greater<>>;
  struct Space {
    SpaceUse* use = nullptr;
    std::uint64_t bytes = 0;
    Blocks by_size;
    std::unordered_map<const void*, Blocks::iterator> by_address;
  };
  static void release(Space& space, const void* address);
  static void record_peak(Space& space);

  Recording& recording_;
  std::mutex mutex_;
  std::unordered_map<std::string, Space> spaces_;
};

}  // namespace ksparse::prof
