#include "plugin/memory_recorder.hpp"

#include "model/load.hpp"

#include <fmt/core.h>

#include <cstring>

namespace ksparse::prof {

void MemoryRecorder::allocate(const std::string& space_name, const char* label, const void* address,
                              std::uint64_t bytes) {
  const std::lock_guard lock(mutex_);
  Space& space = spaces_[space_name];
  if (space.use == nullptr)
    space.use =
        &recording_.spaces.append([&](SpaceUse& use, int) { use.json_name = json_string(space_name); });
  release(space, address);
  space.by_address[address] =
      space.by_size.insert({bytes, {std::string(label, strnlen(label, SpaceUse::longest_label)), ""}});
  space.bytes += bytes;
  if (space.bytes > space.use->peak_bytes.get()) record_peak(space);
}

void MemoryRecorder::deallocate(const std::string& space_name, const void* address) {
  const std::lock_guard lock(mutex_);
  release(spaces_[space_name], address);
}

void MemoryRecorder::release(Space& space, const void* address) {
  const auto block = space.by_address.extract(address);
  if (!block) return;
  space.bytes -= block.mapped()->first;
  space.by_size.erase(block.mapped());
}

void MemoryRecorder::record_peak(Space& space) {
  SpaceUse& use = *space.use;
  const int spare = 1 - use.current_list;
  char* end = use.json_lists[spare].data();
  int count = 0;
  for (auto& [bytes, block] : space.by_size) {
    if (count == most_peak_views) break;
    if (block.json.empty())
      block.json = fmt::format(R"({{"label":{},"bytes":{}}})", json_string(block.label), bytes);
    if (count++ > 0) *end++ = ',';
    end = std::copy(block.json.begin(), block.json.end(), end);
  }
  *end = '\0';
  use.current_list = spare;
  use.peak_bytes.set(space.bytes);
}

}  // namespace ksparse::prof
