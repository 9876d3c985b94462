#pragma once

#include "plugin/recording.hpp"

#include <string_view>
#include <unordered_map>

namespace ksparse::prof {

/// Follows one thread through its call paths. A path that it has seen before takes no lock and allocates
/// nothing.
class ThreadRecorder {
 public:
  explicit ThreadRecorder(Recording& recording) : recording_(recording), thread_(recording.threads++) {}

  void push_region(const char* name);
  void pop_region();

  /// Returns the token that `end_kernel` takes.
  std::uint64_t begin_kernel(Kind kind, const char* name);
  void end_kernel(std::uint64_t token);

  /// A copy that another copy makes is not recorded.
  void begin_copy(const char* name, std::uint64_t bytes);
  void end_copy();

  /// Of the next kernel to begin.
  void announce(const Work& work) { announced_ = work; }

  bool is_in_kernel() const;

 private:
  struct Key {
    const LiveNode* parent;
    Kind kind;
    std::string_view name;
    bool operator==(const Key& other) const {
      return parent == other.parent && kind == other.kind && name == other.name;
    }
  };
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()(key.name) ^ std::hash<const void*>()(key.parent);
    }
  };

  LiveNode& child(Kind kind, const char* name);
  LiveNode& open(Kind kind, const char* name, const std::optional<Work>& work);
  void close(LiveNode& node, std::int64_t end_ns);

  Recording& recording_;
  int thread_;
  LiveNode* innermost_ = nullptr;  // every open node is this one or an ancestor of it
  LiveNode* first_guess_ = nullptr;
  LiveNode** guess_ = &first_guess_;
  std::unordered_map<Key, LiveNode*, Hash> nodes_;
  std::optional<Work> announced_;
  std::uint64_t unrecorded_regions_ = 0;
  int open_copies_ = 0;
  std::uint64_t copy_token_ = 0;
};

}  // namespace ksparse::prof
