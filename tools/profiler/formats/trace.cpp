// The Trace Event format of Chrome and Perfetto, which counts in microseconds.
#include "formats/formats.hpp"
#include "model/load.hpp"

#include <fmt/core.h>

#include <stdexcept>

namespace ksparse::prof {
namespace {

std::string process_title(const Process& process) {
  std::string title = process.program;
  if (process.rank) title += fmt::format(", rank {}", *process.rank);
  if (process.is_partial()) title += " (partial)";
  if (process.trace->dropped > 0) title += fmt::format(" ({} later events dropped)", process.trace->dropped);
  return title;
}

}  // namespace

std::string trace_report(const Profile& profile, const Summary& summary) {
  std::string text = R"({"traceEvents":[)";
  std::uint64_t dropped = 0;
  for (std::size_t id = 0; id < profile.size(); ++id) {
    const Process& process = profile[id];
    if (!process.trace)
      throw std::runtime_error("the profile holds no trace; record one with `ksparse-prof run --trace`");
    dropped += process.trace->dropped;
    text += fmt::format(R"({}{{"ph":"M","name":"process_name","pid":{},"args":{{"name":{}}}}})",
                        id > 0 ? ",\n" : "\n", id + 1, json_string(process_title(process)));
    for (const TraceEvent& event : process.trace->events) {
      const Node& node = process.nodes[event.node];
      text +=
          ",\n" +
          fmt::format(R"({{"ph":"X","name":{},"cat":"{}","pid":{},"tid":{},"ts":{:.3f},"dur":{:.3f}}})",
                      json_string(Identity{node.kind, node.name, node.is_unlabelled, node.location}.shown()),
                      name_of(node.kind), id + 1, node.thread, static_cast<double>(event.start_ns) / 1e3,
                      static_cast<double>(event.duration_ns) / 1e3);
    }
  }
  std::string notes;
  for (const std::string& note : summary.notes) notes += (notes.empty() ? "" : "; ") + note;
  return text + fmt::format("\n],\"otherData\":{{\"dropped_events\":{},\"notes\":{}}}}}\n", dropped,
                            json_string(notes));
}

}  // namespace ksparse::prof
