#pragma once

// What the plug-in has seen so far. A signal handler may read it at any moment, on any thread, so it is
// made of atomics and of lists that only grow, and is never destroyed.

#include "model/names.hpp"
#include "model/profile.hpp"

#include <atomic>
#include <chrono>
#include <mutex>

namespace ksparse::prof {

inline std::int64_t now_ns() {
  return std::chrono::nanoseconds(std::chrono::steady_clock::now().time_since_epoch()).count();
}

/// A value with one writer at a time. It costs what a plain one does.
template <class Value>
class Watched {
 public:
  Value get() const { return value_.load(std::memory_order_relaxed); }
  void set(Value value) { value_.store(value, std::memory_order_relaxed); }
  void add(Value amount) { set(get() + amount); }

 private:
  std::atomic<Value> value_{};
};

/// Appending takes a lock; reading takes none.
template <class Item>
class GrowingList {
 public:
  /// `fill(item, number)` completes the item before any reader can see it.
  template <class Fill>
  Item& append(Fill fill) {
    auto* link = new Link;
    const std::lock_guard lock(mutex_);
    fill(link->item, size_++);
    end_->store(link, std::memory_order_release);
    end_ = &link->next;
    return link->item;
  }

  template <class Visit>
  void for_each(Visit visit) const {
    for (Link* link = first_.load(); link != nullptr; link = link->next.load()) visit(link->item);
  }

 private:
  struct Link {
    Item item;
    std::atomic<Link*> next{nullptr};
  };
  std::mutex mutex_;
  std::atomic<Link*> first_{nullptr};
  std::atomic<Link*>* end_ = &first_;
  int size_ = 0;
};

struct Work {
  double bytes = 0;
  double flops = 0;
};

/// Taken when a call begins, so that a full trace still holds the regions around its events.
struct TraceSlot {
  std::atomic<int> node_from_1;  // 0 until the start is set
  std::atomic<std::int64_t> start_ns;
  std::atomic<std::int64_t> end_ns;  // 0 while open
};

/// The calls that have ended.
struct LiveTimes {
  Watched<std::int64_t> calls, total_ns, min_ns, max_ns;

  void add(std::int64_t duration) {
    if (calls.get() == 0 || duration < min_ns.get()) min_ns.set(duration);
    if (duration > max_ns.get()) max_ns.set(duration);
    calls.add(1);
    total_ns.add(duration);
  }
};

inline constexpr int no_stack = -1;

/// One call path on one thread. Recursion makes a longer path, so a node has at most one call open.
struct LiveNode {
  int number = 0;
  int thread = 0;
  int depth = 0;
  Kind kind = Kind::region;
  LiveNode* parent = nullptr;
  std::string name;
  std::string json_name;
  int stack = no_stack;  // of a kernel that may be unlabelled

  Watched<std::int64_t> start_ns;         // of the open call, or 0
  std::atomic<std::int64_t> ended_ns{0};  // if another thread has ended it, and its own has yet to notice
  Watched<TraceSlot*> open_slot;
  std::optional<Work> open_work;
  LiveTimes times;
  Watched<std::int64_t> work_ns;
  Watched<double> bytes, flops;

  // For its own thread only.
  std::array<LiveNode*, 2> next_guess{};  // what was entered next, the last time this began and ended
};

/// What other threads see of one.
struct LiveThread {
  std::atomic<LiveNode*> innermost{nullptr};  // every open node is this one or an ancestor of it
  std::atomic<bool> has_ended_nodes{false};
};

struct LiveSection {
  std::string json_name;
  LiveTimes times;
  Watched<std::int64_t> running;
  Watched<std::int64_t> running_since_ns;  // the sum of their starts, from the start of the recording
};

struct Setting {
  std::string json_key, json_value;
};

struct SpaceUse {
  static constexpr std::size_t longest_label = 200;
  // A byte of a label takes at most 6 in JSON.
  using JsonList = std::array<char, most_peak_views * (6 * longest_label + 64)>;

  std::string json_name;
  Watched<std::uint64_t> peak_bytes;
  std::array<JsonList, 2> json_lists{};  // of the Views at the peak: one to read, while the other is written
  std::atomic<int> current_list{0};
};

struct Recording {
  std::string json_program;
  std::optional<int> rank;
  bool is_fenced = true;
  std::int64_t start_ns = 0;

  GrowingList<LiveNode> nodes;
  GrowingList<Setting> settings;  // a later one replaces an earlier
  GrowingList<SpaceUse> spaces;
  GrowingList<LiveSection> sections;
  GrowingList<std::string> stacks;  // as JSON
  GrowingList<LiveThread> threads;
  std::atomic<Spelling> spelling{Spelling::mangled_or_printed};
  std::atomic<std::size_t> paths{0};
  std::atomic<std::uint64_t> folded_calls{0};
  std::atomic<std::uint64_t> extra_pops{0};
  std::atomic<std::uint64_t> too_deep_regions{0};

  TraceSlot* trace = nullptr;
  std::uint64_t trace_limit = 0;
  std::atomic<std::uint64_t> traced{0};  // counts the dropped events too
};

}  // namespace ksparse::prof
