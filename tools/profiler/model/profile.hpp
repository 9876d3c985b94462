#pragma once

// What was recorded, as it is stored.

#include <algorithm>
#include <array>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

namespace ksparse::prof {

inline constexpr int format_version = 1;

/// No call path is longer, so that reports may recurse.
inline constexpr int deepest_path = 300;

/// A process records this many call paths, and as many section names. Further ones share `folded_name`.
inline constexpr std::size_t most_paths = 50'000;
inline constexpr const char* folded_name = "(other labels)";

inline constexpr int most_peak_views = 10;

/// A section is in no call path, so no node is one.
enum class Kind { region, parallel_for, parallel_reduce, parallel_scan, copy, section };

inline constexpr std::array kind_names{"region",        "parallel_for", "parallel_reduce",
                                       "parallel_scan", "copy",         "section"};
inline const char* name_of(Kind kind) { return kind_names[static_cast<int>(kind)]; }
inline bool is_kernel(Kind kind) { return kind >= Kind::parallel_for && kind <= Kind::parallel_scan; }

struct Timing {
  std::uint64_t calls = 0;
  double seconds = 0;
  double min_seconds = 0;  ///< of one call
  double max_seconds = 0;
  double bytes = 0;
  double flops = 0;
  double work_seconds = 0;  ///< of the calls whose bytes and flops are known

  void add(const Timing& other) {
    if (other.calls == 0) return;
    min_seconds = calls == 0 ? other.min_seconds : std::min(min_seconds, other.min_seconds);
    max_seconds = std::max(max_seconds, other.max_seconds);
    calls += other.calls;
    seconds += other.seconds;
    bytes += other.bytes;
    flops += other.flops;
    work_seconds += other.work_seconds;
  }
};

/// One call path on one thread.
struct Node {
  int parent = -1;  ///< an earlier node, or -1
  int thread = 0;
  Kind kind = Kind::region;
  std::string name;
  bool is_unlabelled = false;
  bool is_open = false;  ///< its last call had not ended
  Timing timing;
  std::string location;  ///< of an unlabelled kernel's launch: "file:line", a function, or empty
};

struct Section {
  std::string name;
  bool is_open = false;
  Timing timing;
};

struct Allocation {
  std::string label;
  std::uint64_t bytes = 0;
};

struct TraceEvent {
  int node = 0;
  std::int64_t start_ns = 0;
  std::int64_t duration_ns = 0;
};

struct Trace {
  std::vector<TraceEvent> events;
  std::uint64_t dropped = 0;
};

using Configuration = std::map<std::string, std::string>;

struct Process {
  std::string program;
  std::optional<int> rank;
  double seconds = 0;
  bool is_fenced = true;
  std::string ended = "finalize";  ///< or "exit", or a signal's name
  std::uint64_t extra_pops = 0;
  std::uint64_t too_deep_regions = 0;  ///< pushed beyond the deepest path, and not recorded
  Configuration configuration;
  std::map<std::string, std::uint64_t> peak_bytes;            ///< by memory space
  std::map<std::string, std::vector<Allocation>> peak_views;  ///< the largest at that peak
  std::vector<Node> nodes;
  std::vector<Section> sections;
  std::uint64_t folded_calls = 0;  ///< of paths beyond `most_paths`
  bool lacks_symboliser = false;
  std::optional<Trace> trace;
  int run = 0;  ///< tells apart the runs of a merged profile

  bool is_partial() const { return ended != "finalize"; }
};

using Profile = std::vector<Process>;

}  // namespace ksparse::prof
