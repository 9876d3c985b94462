#include "plugin/thread_recorder.hpp"

#include "model/load.hpp"

#include <cstring>

namespace ksparse::prof {
namespace {

constexpr int deepest_region = 256;  // leaves room below it for kernels and copies

std::uint64_t token_of(const LiveNode& node) { return node.number; }

}  // namespace

ThreadRecorder::ThreadRecorder(Recording& recording, Stacks& stacks)
    : recording_(recording), stacks_(stacks) {
  shared_ = &recording.threads.append([&](LiveThread&, int number) { thread_ = number; });
}

// Ends the latest open call that `is_meant` on another thread, which closes it at its next event.
template <class Test>
bool ThreadRecorder::end_elsewhere(std::int64_t end_ns, Test is_meant) {
  LiveThread* owner = nullptr;
  LiveNode* latest = nullptr;
  recording_.threads.for_each([&](LiveThread& thread) {
    for (LiveNode* node = thread.innermost; node != nullptr && &thread != shared_; node = node->parent) {
      const std::int64_t after_ns = latest != nullptr ? latest->start_ns.get() : 0;
      if (node->start_ns.get() <= after_ns || node->ended_ns != 0 || !is_meant(*node)) continue;
      owner = &thread;
      latest = node;
    }
  });
  if (latest == nullptr) return false;
  if (TraceSlot* slot = latest->open_slot.get()) slot->end_ns = end_ns;
  // Another thread may have taken this one meanwhile.
  if (std::int64_t unset = 0; !latest->ended_ns.compare_exchange_strong(unset, end_ns))
    return end_elsewhere(end_ns, is_meant);
  owner->has_ended_nodes = true;
  return true;
}

void ThreadRecorder::close_ended() {
  shared_->has_ended_nodes = false;
  for (LiveNode* node = innermost_; node != nullptr; node = node->parent) {
    if (node->start_ns.get() == 0 || node->ended_ns == 0) continue;
    if (node->kind == Kind::copy) open_copies_ = 0;
    close(*node, std::max(node->ended_ns.load(), node->start_ns.get()));
  }
}

void ThreadRecorder::push_region(const char* name) {
  notice_ends();
  if (unrecorded_regions_ > 0 || (innermost_ != nullptr && innermost_->depth >= deepest_region)) {
    ++unrecorded_regions_;
    ++recording_.too_deep_regions;
    return;
  }
  open(Kind::region, name, std::nullopt);
}

void ThreadRecorder::pop_region() {
  const std::int64_t end_ns = now_ns();
  notice_ends();
  if (unrecorded_regions_ > 0) {
    --unrecorded_regions_;
    return;
  }
  LiveNode* region = innermost_;
  while (region != nullptr && (region->kind != Kind::region || region->start_ns.get() == 0))
    region = region->parent;
  if (region == nullptr) {
    if (!end_elsewhere(end_ns, [](const LiveNode& node) { return node.kind == Kind::region; }))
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
  notice_ends();
  const LiveNode& node = open(kind, name, announced_);
  announced_.reset();
  return token_of(node);
}

void ThreadRecorder::end_kernel(std::uint64_t token) {
  const std::int64_t end_ns = now_ns();
  notice_ends();
  LiveNode* node = innermost_;
  while (node != nullptr && token_of(*node) != token) node = node->parent;
  if (node == nullptr) {
    end_elsewhere(end_ns,
                  [&](const LiveNode& other) { return token_of(other) == token && is_kernel(other.kind); });
  } else if (node->start_ns.get() != 0) {
    close(*node, end_ns);
  }
}

void ThreadRecorder::begin_copy(const char* name, std::uint64_t bytes) {
  notice_ends();
  if (open_copies_++ == 0)
    copy_token_ = token_of(open(Kind::copy, name, Work{static_cast<double>(bytes), 0}));
}

void ThreadRecorder::end_copy() {
  notice_ends();
  if (open_copies_ == 0) {
    end_elsewhere(now_ns(), [](const LiveNode& node) { return node.kind == Kind::copy; });
  } else if (--open_copies_ == 0) {
    end_kernel(copy_token_);
  }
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
  if (const auto found = nodes_.find({innermost_, kind, name, no_stack}); found != nodes_.end())
    return *(guess = found->second);
  return rare_child(kind, name);
}

// A new path, an unlabelled kernel, or a path beyond the limit. None of them becomes the guess.
LiveNode& ThreadRecorder::rare_child(Kind kind, const char* name) {
  const Spelling spelling = recording_.spelling;
  const bool is_full = recording_.paths >= most_paths;
  const bool is_unlabelled = is_kernel(kind) && (unlabelled_names_.count(name) != 0 ||
                                                 (!is_full && name_if_unlabelled(name, spelling)));
  Key key{innermost_, kind, name, is_unlabelled ? stacks_.current() : no_stack};
  if (is_full && nodes_.count(key) == 0) {
    ++recording_.folded_calls;
    key = {innermost_, kind, folded_name, no_stack};
  }
  if (const auto found = nodes_.find(key); found != nodes_.end()) return *found->second;
  // The stack of its first call shows whether such a name is a label.
  const bool is_in_doubt = !is_unlabelled && !is_full && is_kernel(kind) && may_be_functor(name, spelling);
  LiveNode& node = add_child(key, is_in_doubt ? stacks_.current() : key.stack);
  if (key.stack != no_stack) unlabelled_names_.insert(node.name);
  return node;
}

LiveNode& ThreadRecorder::add_child(const Key& key, int stack) {
  ++recording_.paths;
  LiveNode& added = recording_.nodes.append([&](LiveNode& node, int number) {
    node.number = number;
    node.thread = thread_;
    node.depth = innermost_ != nullptr ? innermost_->depth + 1 : 1;
    node.kind = key.kind;
    node.parent = innermost_;
    node.name = key.name;
    node.json_name = json_string(node.name);
    node.stack = stack;
  });
  nodes_.emplace(Key{innermost_, key.kind, added.name, key.stack}, &added);
  return added;
}

LiveNode& ThreadRecorder::open(Kind kind, const char* name, const std::optional<Work>& work) {
  if (innermost_ != nullptr && innermost_->depth == deepest_path) close(*innermost_, now_ns());
  LiveNode& node = child(kind, name);
  set_innermost(&node);
  guess_ = &node.next_guess[0];
  node.open_work = work;
  node.ended_ns.store(0, std::memory_order_relaxed);
  const std::int64_t start_ns = now_ns();
  node.start_ns.set(start_ns);
  if (recording_.trace != nullptr) {
    const std::uint64_t slot = recording_.traced++;
    TraceSlot* const taken = slot < recording_.trace_limit ? recording_.trace + slot : nullptr;
    node.open_slot.set(taken);
    if (taken != nullptr) {
      taken->start_ns.store(start_ns, std::memory_order_relaxed);
      taken->node_from_1.store(node.number + 1, std::memory_order_release);
    }
  }
  return node;
}

void ThreadRecorder::close(LiveNode& node, std::int64_t end_ns) {
  const std::int64_t duration = end_ns - node.start_ns.get();
  node.start_ns.set(0);
  node.times.add(duration);
  if (node.open_work) {
    node.work_ns.add(duration);
    node.bytes.add(node.open_work->bytes);
    node.flops.add(node.open_work->flops);
  }
  if (TraceSlot* slot = node.open_slot.get()) slot->end_ns.store(end_ns, std::memory_order_relaxed);
  guess_ = &node.next_guess[1];
  while (innermost_ != nullptr && innermost_->start_ns.get() == 0) set_innermost(innermost_->parent);
}

}  // namespace ksparse::prof
