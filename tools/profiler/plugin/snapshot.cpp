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

void write_node(Writer& out, const LiveNode& node, std::int64_t end_ns) {
  const std::int64_t start_ns = node.start_ns.get();
  const bool is_open = start_ns != 0;
  const std::int64_t open_ns = is_open ? std::max<std::int64_t>(end_ns - start_ns, 0) : 0;
  const std::int64_t calls = node.calls.get();
  out << R"({"name":)" << node.json_name << R"(,"kind":")" << name_of(node.kind) << R"(","parent":)";
  node.parent != nullptr ? out << node.parent->number : out << "null";
  out << R"(,"thread":)" << node.thread << R"(,"open":)" << (is_open ? "true" : "false");
  out << R"(,"calls":)" << calls + (is_open ? 1 : 0) << R"(,"seconds":)"
      << seconds(node.total_ns.get() + open_ns);
  out << R"(,"min_seconds":)" << seconds(calls > 0 ? node.min_ns.get() : open_ns);
  out << R"(,"max_seconds":)" << seconds(std::max(node.max_ns.get(), open_ns));
  out << R"(,"bytes":)" << node.bytes.get() << R"(,"flops":)" << node.flops.get();
  out << R"(,"work_seconds":)" << seconds(node.work_ns.get()) << "}";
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
  out << R"(},"nodes":[)";
  int nodes = 0;
  recording.nodes.for_each(
      [&](const LiveNode& node) { write_node(out << (nodes++ > 0 ? ",\n" : ""), node, end_ns); });
  out << "]";
  if (recording.trace != nullptr) write_trace(out, recording, nodes, end_ns);
  return (out << "}]}\n").flush();
}

}  // namespace ksparse::prof
