#pragma once

#include "plugin/stacks.hpp"

#include <string_view>
#include <unordered_map>
#include <unordered_set>

namespace ksparse::prof {

/// Follows one thread through its call paths. A labelled path that it has seen before takes no lock and
/// allocates nothing. An end for which this thread has nothing open goes to the thread that has.
class ThreadRecorder {
 public:
  ThreadRecorder(Recording& recording, Stacks& stacks);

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
    int stack;  // an unlabelled kernel has a node for each
    bool operator==(const Key& other) const {
      return parent == other.parent && kind == other.kind && name == other.name && stack == other.stack;
    }
  };
  struct Hash {
    std::size_t operator()(const Key& key) const {
      return std::hash<std::string_view>()(key.name) ^ std::hash<const void*>()(key.parent);
    }
  };

  LiveNode& child(Kind kind, const char* name);
  LiveNode& rare_child(Kind kind, const char* name);
  LiveNode& add_child(const Key& key, int stack);
  template <class Test>
  bool end_elsewhere(std::int64_t end_ns, Test is_meant);
  void notice_ends() {
    if (shared_->has_ended_nodes.load(std::memory_order_relaxed)) close_ended();
  }
  void close_ended();
  void set_innermost(LiveNode* node) {
    shared_->innermost.store(innermost_ = node, std::memory_order_release);
  }
  LiveNode& open(Kind kind, const char* name, const std::optional<Work>& work);
  void close(LiveNode& node, std::int64_t end_ns);

  Recording& recording_;
  Stacks& stacks_;
  LiveThread* shared_;
  int thread_ = 0;
  LiveNode* innermost_ = nullptr;
  LiveNode* first_guess_ = nullptr;
  LiveNode** guess_ = &first_guess_;
  std::unordered_map<Key, LiveNode*, Hash> nodes_;
  std::unordered_set<std::string_view> unlabelled_names_;
  std::optional<Work> announced_;
  std::uint64_t unrecorded_regions_ = 0;
  int open_copies_ = 0;
  std::uint64_t copy_token_ = 0;
};

}  // namespace ksparse::prof
