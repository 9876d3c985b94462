#pragma once

#include "model/load.hpp"
#include "plugin/recording.hpp"

#include <unordered_map>

namespace ksparse::prof {

/// Follows profile sections, which may overlap, and start and stop on any thread. Those of one name add up.
class SectionRecorder {
 public:
  explicit SectionRecorder(Recording& recording) : recording_(recording) {}

  std::uint32_t create(std::string name) {
    const std::lock_guard lock(mutex_);
    if (by_name_.size() >= most_paths && by_name_.count(name) == 0) name = folded_name;
    LiveSection*& total = by_name_[name];
    if (total == nullptr)
      total =
          &recording_.sections.append([&](LiveSection& made, int) { made.json_name = json_string(name); });
    sections_[++last_id_] = {total, 0};
    return last_id_;
  }

  /// Starting a section that runs, or stopping one that does not, does nothing.
  void start(std::uint32_t id) {
    const std::lock_guard lock(mutex_);
    const auto found = sections_.find(id);
    if (found == sections_.end() || found->second.start_ns != 0) return;
    Section& section = found->second;
    section.start_ns = now_ns();
    section.total->running.add(1);
    section.total->running_since_ns.add(section.start_ns - recording_.start_ns);
  }

  void stop(std::uint32_t id) {
    const std::int64_t end_ns = now_ns();
    const std::lock_guard lock(mutex_);
    const auto found = sections_.find(id);
    if (found == sections_.end() || found->second.start_ns == 0) return;
    Section& section = found->second;
    section.total->running.add(-1);
    section.total->running_since_ns.add(recording_.start_ns - section.start_ns);
    section.total->times.add(std::max<std::int64_t>(end_ns - section.start_ns, 0));
    section.start_ns = 0;
  }

  void destroy(std::uint32_t id) {
    stop(id);
    const std::lock_guard lock(mutex_);
    sections_.erase(id);
  }

 private:
  struct Section {
    LiveSection* total;
    std::int64_t start_ns;  // 0 while stopped
  };
  Recording& recording_;
  std::mutex mutex_;
  std::unordered_map<std::string, LiveSection*> by_name_;
  std::unordered_map<std::uint32_t, Section> sections_;
  std::uint32_t last_id_ = 0;
};

}  // namespace ksparse::prof
