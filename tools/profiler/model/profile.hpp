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

enum class Kind { region, parallel_for, parallel_reduce, parallel_scan, copy };

inline constexpr std::array kind_names{"region", "parallel_for", "parallel_reduce", "parallel_scan", "copy"};
inline const char* name_of(Kind kind) { return kind_names[static_cast<int>(kind)]; }
inline bool is_kernel(Kind kind) { return kind != Kind::region && kind != Kind::copy; }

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
  std::map<std::string, std::uint64_t> peak_bytes;  ///< by memory space
  std::vector<Node> nodes;
  std::optional<Trace> trace;
  int run = 0;  ///< tells apart the runs of a merged profile

  bool is_partial() const { return ended != "finalize"; }
};

using Profile = std::vector<Process>;

}  // namespace ksparse::prof
