#pragma once

#include "model/load.hpp"
#include "plugin/recording.hpp"

#include <unordered_map>

namespace ksparse::prof {

/// Follows the bytes in use in each memory space, from any thread.
class MemoryRecorder {
 public:
  explicit MemoryRecorder(Recording& recording) : recording_(recording) {}

  void allocate(const std::string& space_name, const void* address, std::uint64_t bytes) {
    const std::lock_guard lock(mutex_);
    Space& space = spaces_[space_name];
    if (space.use == nullptr) {
      space.use =
          &recording_.spaces.append([&](SpaceUse& use, int) { use.json_name = json_string(space_name); });
    }
    std::uint64_t& held = space.blocks[address];
    space.use->bytes += bytes - held;
    held = bytes;
    space.use->peak_bytes.set(std::max(space.use->peak_bytes.get(), space.use->bytes));
  }

  /// Ignores a block that was allocated before the plug-in was loaded.
  void deallocate(const std::string& space_name, const void* address) {
    const std::lock_guard lock(mutex_);
    Space& space = spaces_[space_name];
    if (const auto block = space.blocks.extract(address)) space.use->bytes -= block.mapped();
  }

 private:
  struct Space {
    SpaceUse* use = nullptr;
    std::unordered_map<const void*, std::uint64_t> blocks;
  };
  Recording& recording_;
  std::mutex mutex_;
  std::unordered_map<std::string, Space> spaces_;
};

}  // namespace ksparse::prof
