#include "plugin/thread_recorder.hpp"

#include "model/load.hpp"

#include <cstring>

namespace ksparse::prof {
namespace {

constexpr int deepest_region = 256;  // leaves room below it for kernels and copies

std::uint64_t token_of(const LiveNode& node) { return node.number; }

}  // namespace

void ThreadRecorder::push_region(const char* name) {
  if (unrecorded_regions_ > 0 || (innermost_ != nullptr && innermost_->depth >= deepest_region)) {
    ++unrecorded_regions_;
    ++recording_.too_deep_regions;
    return;
  }
  open(Kind::region, name, std::nullopt);
}

void ThreadRecorder::pop_region() {
  const std::int64_t end_ns = now_ns();
  if (unrecorded_regions_ > 0) {
    --unrecorded_regions_;
    return;
  }
  LiveNode* region = innermost_;
  while (region != nullptr && (region->kind != Kind::region || region->start_ns.get() == 0))
    region = region->parent;
  if (region == nullptr) {
    ++recording_.extra_pops;
    return;
  }
  // A kernel or copy that throws never reports its end.
  while (innermost_ != region) {
    if (innermost_->kind == Kind::copy) open_copies_ = 0;
    close(*innermost_, end_ns);
  }
  close(*region, end_ns);
}

std::uint64_t ThreadRecorder::begin_kernel(Kind kind, const char* name) {
  const LiveNode& node = open(kind, name, announced_);
  announced_.reset();
  return token_of(node);
}

void ThreadRecorder::end_kernel(std::uint64_t token) {
  const std::int64_t end_ns = now_ns();
  LiveNode* node = innermost_;
  while (node != nullptr && token_of(*node) != token) node = node->parent;
  if (node != nullptr && node->start_ns.get() != 0) close(*node, end_ns);
}

void ThreadRecorder::begin_copy(const char* name, std::uint64_t bytes) {
  if (open_copies_++ == 0)
    copy_token_ = token_of(open(Kind::copy, name, Work{static_cast<double>(bytes), 0}));
}

void ThreadRecorder::end_copy() {
  if (open_copies_ == 0) return;
  if (--open_copies_ == 0) end_kernel(copy_token_);
}

bool ThreadRecorder::is_in_kernel() const {
  for (const LiveNode* node = innermost_; node != nullptr; node = node->parent) {
    if (is_kernel(node->kind)) return true;
  }
  return false;
}

// Programs repeat themselves, so what followed the last event before is tried ahead of the hash table.
LiveNode& ThreadRecorder::child(Kind kind, const char* name) {
  LiveNode*& guess = *guess_;
  if (guess != nullptr && guess->parent == innermost_ && guess->kind == kind &&
      std::strcmp(guess->name.c_str(), name) == 0) {
    return *guess;
  }
  if (const auto found = nodes_.find({innermost_, kind, name}); found != nodes_.end())
    return *(guess = found->second);
  guess = &recording_.nodes.append([&](LiveNode& node, int number) {
    node.number = number;
    node.thread = thread_;
    node.depth = innermost_ != nullptr ? innermost_->depth + 1 : 1;
    node.kind = kind;
    node.parent = innermost_;
    node.name = name;
    node.json_name = json_string(node.name);
  });
  nodes_.emplace(Key{innermost_, kind, guess->name}, guess);
  return *guess;
}

LiveNode& ThreadRecorder::open(Kind kind, const char* name, const std::optional<Work>& work) {
  if (innermost_ != nullptr && innermost_->depth == deepest_path) close(*innermost_, now_ns());
  LiveNode& node = child(kind, name);
  innermost_ = &node;
  guess_ = &node.next_guess[0];
  node.open_work = work;
  const std::int64_t start_ns = now_ns();
  node.start_ns.set(start_ns);
  if (recording_.trace != nullptr) {
    const std::uint64_t slot = recording_.traced++;
    node.open_slot = slot < recording_.trace_limit ? recording_.trace + slot : nullptr;
    if (node.open_slot != nullptr) {
      node.open_slot->start_ns.store(start_ns, std::memory_order_relaxed);
      node.open_slot->node_from_1.store(node.number + 1, std::memory_order_release);
    }
  }
  return node;
}

void ThreadRecorder::close(LiveNode& node, std::int64_t end_ns) {
  const std::int64_t duration = end_ns - node.start_ns.get();
  node.start_ns.set(0);
  if (node.calls.get() == 0 || duration < node.min_ns.get()) node.min_ns.set(duration);
  if (duration > node.max_ns.get()) node.max_ns.set(duration);
  node.calls.add(1);
  node.total_ns.add(duration);
  if (node.open_work) {
    node.work_ns.add(duration);
    node.bytes.add(node.open_work->bytes);
    node.flops.add(node.open_work->flops);
  }
  if (node.open_slot != nullptr) node.open_slot->end_ns.store(end_ns, std::memory_order_relaxed);
  guess_ = &node.next_guess[1];
  while (innermost_ != nullptr && innermost_->start_ns.get() == 0) innermost_ = innermost_->parent;
}

}  // namespace ksparse::prof
