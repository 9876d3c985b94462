#include "plugin/snapshot.hpp"

#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <string_view>
#include <utility>

namespace ksparse::prof {
namespace {

class Writer {
 public:
  explicit Writer(int descriptor) : descriptor_(descriptor) {}

  Writer& operator<<(std::string_view text) {
    for (const char c : text) {
      if (size_ == buffer_.size()) flush();
      buffer_[size_++] = c;
    }
    return *this;
  }

  template <class Number, class = std::enable_if_t<std::is_arithmetic_v<Number>>>
  Writer& operator<<(Number number) {
    std::array<char, 32> text{};
    const char* end = std::to_chars(text.data(), text.data() + text.size(), number).ptr;
    return *this << std::string_view(text.data(), end - text.data());
  }

  bool flush() {
    for (std::size_t done = 0; is_good_ && done < size_;) {
      const ssize_t written = write(descriptor_, buffer_.data() + done, size_ - done);
      if (written > 0) done += written;
      is_good_ = written > 0 || errno == EINTR;
    }
    size_ = 0;
    return is_good_;
  }

 private:
  int descriptor_;
  std::array<char, 4096> buffer_{};
  std::size_t size_ = 0;
  bool is_good_ = true;
};

// Nothing the first time, and then a comma.
class Separator {
 public:
  const char* operator()() { return std::exchange(text_, ",\n"); }

 private:
  const char* text_ = "";
};

double seconds(std::int64_t nanoseconds) { return static_cast<double>(nanoseconds) / 1e9; }

// `more` calls, of `more_ns` together, count beside those that have ended.
void write_times(Writer& out, const LiveTimes& times, std::int64_t more, std::int64_t more_ns) {
  const std::int64_t calls = times.calls.get();
  const std::int64_t each_ns = more > 0 ? more_ns / more : 0;
  out << R"(,"calls":)" << calls + more << R"(,"seconds":)" << seconds(times.total_ns.get() + more_ns);
  out << R"(,"min_seconds":)" << seconds(calls > 0 ? times.min_ns.get() : each_ns);
  out << R"(,"max_seconds":)" << seconds(std::max(times.max_ns.get(), each_ns));
}

void write_node(Writer& out, const LiveNode& node, std::int64_t end_ns) {
  const std::int64_t start_ns = node.start_ns.get();
  const std::int64_t ended_ns = start_ns != 0 ? node.ended_ns.load() : 0;
  const std::int64_t last_ns =
      start_ns != 0 ? std::max<std::int64_t>((ended_ns != 0 ? ended_ns : end_ns) - start_ns, 0) : 0;
  out << R"({"name":)" << node.json_name << R"(,"kind":")" << name_of(node.kind) << R"(","parent":)";
  node.parent != nullptr ? out << node.parent->number : out << "null";
  out << R"(,"thread":)" << node.thread << R"(,"open":)"
      << (start_ns != 0 && ended_ns == 0 ? "true" : "false");
  if (node.stack != no_stack) out << R"(,"stack":)" << node.stack;
  write_times(out, node.times, start_ns != 0 ? 1 : 0, last_ns);
  const bool has_work = ended_ns != 0 && node.open_work;
  const Work work = has_work ? *node.open_work : Work();
  out << R"(,"bytes":)" << node.bytes.get() + work.bytes;
  out << R"(,"flops":)" << node.flops.get() + work.flops;
  out << R"(,"work_seconds":)" << seconds(node.work_ns.get() + (has_work ? last_ns : 0)) << "}";
}

void write_section(Writer& out, const LiveSection& section, std::int64_t elapsed_ns) {
  const std::int64_t running = section.running.get();
  out << R"({"name":)" << section.json_name << R"(,"open":)" << (running > 0 ? "true" : "false");
  write_times(out, section.times, running,
              std::max<std::int64_t>(running * elapsed_ns - section.running_since_ns.get(), 0));
  out << R"(,"bytes":0,"flops":0,"work_seconds":0})";
}

void write_trace(Writer& out, const Recording& recording, int nodes, std::int64_t end_ns) {
  const std::uint64_t seen = recording.traced;
  const std::uint64_t kept = std::min(seen, recording.trace_limit);
  out << R"(,"trace":{"dropped":)" << seen - kept << R"(,"events":[)";
  Separator comma;
  for (const TraceSlot* slot = recording.trace; slot != recording.trace + kept; ++slot) {
    const int node = slot->node_from_1 - 1;
    if (node < 0 || node >= nodes) continue;  // other threads are still at work
    const std::int64_t slot_end_ns = slot->end_ns != 0 ? slot->end_ns.load() : end_ns;
    out << comma() << "[" << node << "," << slot->start_ns - recording.start_ns << ","
        << std::max<std::int64_t>(slot_end_ns - slot->start_ns, 0) << "]";
  }
  out << "]}";
}

}  // namespace

bool write_snapshot(const Recording& recording, const char* ended, int descriptor) {
  const std::int64_t end_ns = now_ns();
  Writer out(descriptor);
  out << R"({"format":"ksparse-profile","version":)" << format_version;
  out << R"(,"processes":[{"program":)" << recording.json_program << R"(,"rank":)";
  recording.rank ? out << *recording.rank : out << "null";
  out << R"(,"seconds":)" << seconds(end_ns - recording.start_ns);
  out << R"(,"fenced":)" << (recording.is_fenced ? "true" : "false") << R"(,"ended":")" << ended;
  out << R"(","extra_pops":)" << recording.extra_pops.load();
  out << R"(,"too_deep_regions":)" << recording.too_deep_regions.load();

  out << R"(,"configuration":{)";
  recording.settings.for_each([&, comma = Separator()](const Setting& setting) mutable {
    out << comma() << setting.json_key << ":" << setting.json_value;
  });
  out << R"(},"peak_bytes":{)";
  recording.spaces.for_each([&, comma = Separator()](const SpaceUse& space) mutable {
    out << comma() << space.json_name << ":" << space.peak_bytes.get();
  });
  out << R"(},"peak_views":{)";
  recording.spaces.for_each([&, comma = Separator()](const SpaceUse& space) mutable {
    out << comma() << space.json_name << ":[" << space.json_lists[space.current_list].data() << "]";
  });
  out << R"(},"folded_calls":)" << recording.folded_calls.load() << R"(,"sections":[)";
  recording.sections.for_each([&, comma = Separator()](const LiveSection& section) mutable {
    write_section(out << comma(), section, end_ns - recording.start_ns);
  });
  out << R"(],"nodes":[)";
  int nodes = 0;
  recording.nodes.for_each(
      [&](const LiveNode& node) { write_node(out << (nodes++ > 0 ? ",\n" : ""), node, end_ns); });
  // After the nodes, so that each of their stacks is there.
  out << R"(],"stacks":[)";
  recording.stacks.for_each(
      [&, comma = Separator()](const std::string& stack) mutable { out << comma() << stack; });
  out << "]";
  if (recording.trace != nullptr) write_trace(out, recording, nodes, end_ns);
  return (out << "}]}\n").flush();
}

}  // namespace ksparse::prof
