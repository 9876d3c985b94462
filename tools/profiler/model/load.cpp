#include "model/load.hpp"

#include "model/launch_sites.hpp"
#include "model/names.hpp"

#include <fmt/core.h>
#include <nlohmann/json.hpp>

#include <filesystem>
#include <fstream>
#include <stdexcept>

namespace ksparse::prof {
namespace {

using Json = nlohmann::json;

void require(bool holds, const std::string& fault) {
  if (!holds) throw std::invalid_argument(fault);
}

template <class Number>
Number amount(const Json& value, const char* what, double most = 1e300) {
  const bool is_right_kind = std::is_integral_v<Number> ? value.is_number_integer() : value.is_number();
  if (!is_right_kind || value.get<double>() < 0 || value.get<double>() > most) {
    throw std::invalid_argument(fmt::format("'{}' is not a number in its range", what));
  }
  return value.get<Number>();
}

template <class Number>
Number field(const Json& object, const char* key, double most = 1e300) {
  return amount<Number>(object.at(key), key, most);
}

const Json& list(const Json& object, const char* key) {
  require(object.at(key).is_array(), fmt::format("'{}' is not a list", key));
  return object.at(key);
}

Timing read_timing(const Json& json) {
  return {field<std::uint64_t>(json, "calls"), field<double>(json, "seconds"),
          field<double>(json, "min_seconds"),  field<double>(json, "max_seconds"),
          field<double>(json, "bytes"),        field<double>(json, "flops"),
          field<double>(json, "work_seconds")};
}

// Nodes are numbered by their place; `depths` holds those of the nodes before this one.
Node read_node(const Json& json, std::vector<int>& depths, Spelling spelling) {
  Node node;
  if (!json.at("parent").is_null())
    node.parent = field<int>(json, "parent", static_cast<double>(depths.size()) - 1);
  depths.push_back(node.parent < 0 ? 1 : depths[node.parent] + 1);
  require(depths.back() <= deepest_path, "a call path is too long");
  node.thread = field<int>(json, "thread", INT32_MAX);
  const auto* kind = std::find(kind_names.begin(), kind_names.end(), json.at("kind").get<std::string>());
  require(kind < &kind_names[static_cast<int>(Kind::section)], "a node is of an unknown kind");
  node.kind = static_cast<Kind>(kind - kind_names.begin());
  node.name = json.at("name").get<std::string>();
  // The plug-in leaves this judgement to the first reader.
  if (json.contains("unlabelled")) {
    node.is_unlabelled = json.at("unlabelled").get<bool>();
  } else if (const auto name =
                 is_kernel(node.kind) ? name_if_unlabelled(node.name, spelling) : std::nullopt) {
    node.name = *name;
    node.is_unlabelled = true;
  }
  node.is_open = json.at("open").get<bool>();
  node.timing = read_timing(json);
  node.location = json.value("location", "");
  return node;
}

Trace read_trace(const Json& json, std::size_t nodes) {
  Trace trace;
  trace.dropped = field<std::uint64_t>(json, "dropped");
  for (const Json& event : list(json, "events")) {
    trace.events.push_back({amount<int>(event.at(0), "node", static_cast<double>(nodes) - 1),
                            amount<std::int64_t>(event.at(1), "start", 9e18),
                            amount<std::int64_t>(event.at(2), "duration", 9e18)});
  }
  return trace;
}

// The plug-in leaves its stacks to the first reader, which keeps only the locations.
void read_stacks(const Json& json, Symbols& symbols, Process& process) {
  const auto stacks = list(json, "stacks").get<std::vector<Stack>>();
  process.lacks_symboliser = !symbols.learn(stacks);
  std::vector<Launch> launches;
  for (std::size_t k = 0; k < process.nodes.size(); ++k) {
    const Json& node = json.at("nodes").at(k);
    if (!node.contains("stack")) continue;
    const Stack& stack = stacks[field<int>(node, "stack", static_cast<double>(stacks.size()) - 1)];
    launches.push_back({k, node.at("name").get<std::string>(), symbols.frames_of(stack)});
  }
  locate_launches(launches, process.nodes);
}

// What release 1.0 did not record.
void read_additions(const Json& json, Symbols& symbols, Process& process) {
  if (json.contains("folded_calls")) process.folded_calls = field<std::uint64_t>(json, "folded_calls");
  if (json.contains("stacks")) read_stacks(json, symbols, process);
  for (const Json& section : json.contains("sections") ? list(json, "sections") : Json::array()) {
    process.sections.push_back(
        {section.at("name").get<std::string>(), section.at("open").get<bool>(), read_timing(section)});
  }
  const Json peak_views = json.value("peak_views", Json::object());
  for (const auto& [space, views] : peak_views.items()) {
    for (const Json& view : views)
      process.peak_views[space].push_back(
          {view.at("label").get<std::string>(), field<std::uint64_t>(view, "bytes")});
  }
}

Process read_process(const Json& json, Symbols& symbols) {
  Process process;
  process.program = json.at("program").get<std::string>();
  if (!json.at("rank").is_null()) process.rank = field<int>(json, "rank", INT32_MAX);
  if (json.contains("run")) process.run = field<int>(json, "run", INT32_MAX);
  process.seconds = field<double>(json, "seconds");
  process.is_fenced = json.at("fenced").get<bool>();
  process.ended = json.at("ended").get<std::string>();
  process.extra_pops = field<std::uint64_t>(json, "extra_pops");
  process.too_deep_regions = field<std::uint64_t>(json, "too_deep_regions");
  process.configuration = json.at("configuration").get<Configuration>();
  for (const auto& [space, bytes] : json.at("peak_bytes").items()) {
    process.peak_bytes[space] = amount<std::uint64_t>(bytes, "peak_bytes");
  }
  const auto version = process.configuration.find("metadata.Kokkos Version");
  const Spelling spelling = spelling_of_kokkos(version == process.configuration.end() ? "" : version->second);
  std::vector<int> depths;
  for (const Json& node : list(json, "nodes")) process.nodes.push_back(read_node(node, depths, spelling));
  if (json.contains("trace")) process.trace = read_trace(json.at("trace"), process.nodes.size());
  read_additions(json, symbols, process);
  return process;
}

Profile load(const std::string& path, Symbols& symbols) {
  const auto error = [&](const std::string& cause) { return std::runtime_error(path + ": " + cause); };
  if (std::error_code ignored; std::filesystem::is_directory(path, ignored))
    throw error("this is a folder, not a profile");
  std::ifstream file(path, std::ios::binary);
  if (!file) throw error("cannot open: " + std::generic_category().message(errno));
  if (file.peek() == std::ifstream::traits_type::eof()) throw error("the file is empty");
  try {
    const Json json = Json::parse(file);
    if (!json.contains("format") || json.at("format") != "ksparse-profile")
      throw error("this is not a ksparse profile");
    if (const auto version = field<std::uint64_t>(json, "version"); version > format_version) {
      throw error(fmt::format(
          "the profile has format version {}, and this ksparse-prof reads up to {}; use a newer one", version,
          format_version));
    }
    Profile profile;
    for (const Json& process : list(json, "processes")) profile.push_back(read_process(process, symbols));
    require(!profile.empty(), "it holds no process");
    return profile;
  } catch (const Json::parse_error& fault) {
    throw error(
        fmt::format("the profile is damaged, or none at all: its JSON breaks off at byte {}", fault.byte));
  } catch (const Json::exception& fault) {
    const std::string cause = fault.what();
    throw error("the profile is damaged:" + cause.substr(cause.find(']') + 1));
  } catch (const std::invalid_argument& fault) {
    throw error(std::string("the profile is damaged: ") + fault.what());
  }
}

}  // namespace

Profile load_profiles(const std::vector<std::string>& paths) {
  Profile all;
  Symbols symbols;
  std::map<std::pair<const std::string*, int>, int> runs;  // numbered anew across the files
  for (const std::string& path : paths) {
    for (Process& process : load(path, symbols)) {
      process.run = runs.try_emplace({&path, process.run}, static_cast<int>(runs.size())).first->second;
      all.push_back(std::move(process));
    }
  }
  std::stable_sort(all.begin(), all.end(),
                   [](const Process& a, const Process& b) { return a.rank < b.rank; });
  return all;
}

std::string json_string(const std::string& text) {
  return Json(text).dump(-1, ' ', false, Json::error_handler_t::replace);
}

}  // namespace ksparse::prof
