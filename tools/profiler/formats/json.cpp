// The stored format: the processes, which are all that is read back, and their summary for other programs.
#include "formats/formats.hpp"

#include <nlohmann/json.hpp>

namespace ksparse::prof {
namespace {

using Json = nlohmann::ordered_json;

template <class Value>
Json or_null(const std::optional<Value>& value) {
  return value ? Json(*value) : Json();
}

Json to_json(Kind kind, const std::string& name, bool is_unlabelled, const Timing& timing) {
  return {{"name", name},
          {"kind", name_of(kind)},
          {"unlabelled", is_unlabelled},
          {"calls", timing.calls},
          {"seconds", timing.seconds},
          {"min_seconds", timing.min_seconds},
          {"max_seconds", timing.max_seconds},
          {"bytes", timing.bytes},
          {"flops", timing.flops},
          {"work_seconds", timing.work_seconds}};
}

Json to_json(const Process& process) {
  Json json{{"program", process.program},
            {"run", process.run},
            {"rank", or_null(process.rank)},
            {"seconds", process.seconds},
            {"fenced", process.is_fenced},
            {"ended", process.ended},
            {"extra_pops", process.extra_pops},
            {"too_deep_regions", process.too_deep_regions},
            {"configuration", process.configuration},
            {"peak_bytes", process.peak_bytes},
            {"peak_views", Json::object()},
            {"folded_calls", process.folded_calls},
            {"sections", Json::array()},
            {"nodes", Json::array()}};
  for (const auto& [space, views] : process.peak_views) {
    for (const Allocation& view : views)
      json["peak_views"][space].push_back({{"label", view.label}, {"bytes", view.bytes}});
  }
  for (const Section& section : process.sections) {
    json["sections"].push_back(to_json(Kind::section, section.name, false, section.timing));
    json["sections"].back()["open"] = section.is_open;
  }
  for (const Node& node : process.nodes) {
    Json entry = to_json(node.kind, node.name, node.is_unlabelled, node.timing);
    entry["parent"] = node.parent < 0 ? Json() : Json(node.parent);
    entry["thread"] = node.thread;
    entry["open"] = node.is_open;
    if (!node.location.empty()) entry["location"] = node.location;
    json["nodes"].push_back(std::move(entry));
  }
  if (process.trace) {
    Json events = Json::array();
    for (const TraceEvent& event : process.trace->events)
      events.push_back({event.node, event.start_ns, event.duration_ns});
    json["trace"]["dropped"] = process.trace->dropped;
    json["trace"]["events"] = std::move(events);
  }
  return json;
}

Json to_json(const Row& row) {
  Json json = to_json(row.identity.kind, row.identity.name, row.identity.is_unlabelled, row.timing);
  if (!row.identity.location.empty()) json["location"] = row.identity.location;
  if (!row.identity.object.empty()) json["object"] = row.identity.object;
  json["seconds"] = row.seconds.mean;
  json["exclusive_seconds"] = row.exclusive_seconds;
  json["rank_min_seconds"] = row.seconds.min;
  json["rank_max_seconds"] = row.seconds.max;
  json["imbalance_percent"] = row.seconds.imbalance();
  json["gb_per_second"] = or_null(row.gigabytes_per_second());
  json["gflop_per_second"] = or_null(row.gigaflops_per_second());
  return json;
}

}  // namespace

std::string json_report(const Profile& profile, const Summary& summary) {
  Json json{{"format", "ksparse-profile"},
            {"version", format_version},
            {"partial",
             std::any_of(profile.begin(), profile.end(), [](const Process& p) { return p.is_partial(); })},
            {"notes", summary.notes},
            {"ranks", summary.ranks},
            {"seconds", summary.seconds.mean},
            {"kernel_seconds", summary.kernel_seconds},
            {"copy_seconds", summary.copy_seconds},
            {"rows", Json::array()},
            {"processes", Json::array()}};
  for (const Row& row : summary.flat) json["rows"].push_back(to_json(row));
  for (const Process& process : profile) json["processes"].push_back(to_json(process));
  return json.dump(-1, ' ', false, Json::error_handler_t::replace) + '\n';
}

}  // namespace ksparse::prof
