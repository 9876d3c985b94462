// The functions that Kokkos looks up, and all that the plug-in exports.
#include "host_facts.hpp"
#include "model/names.hpp"
#include "model/output.hpp"
#include "plugin/delivery.hpp"
#include "plugin/early_end.hpp"
#include "plugin/kokkos_tools.hpp"
#include "plugin/memory_recorder.hpp"
#include "plugin/section_recorder.hpp"
#include "plugin/thread_recorder.hpp"

#include <unistd.h>

#include <cerrno>
#include <charconv>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <deque>

namespace {

using namespace ksparse::prof;

bool is_set(const char* variable, bool otherwise) {
  const char* value = std::getenv(variable);
  if (value == nullptr || *value == '\0') return otherwise;
  return std::strcmp(value, "0") != 0 && strcasecmp(value, "off") != 0 && strcasecmp(value, "false") != 0 &&
         strcasecmp(value, "no") != 0;
}

std::uint64_t trace_limit() {
  const char* text = std::getenv(variable::trace_limit);
  if (text == nullptr) return default_trace_limit;
  std::uint64_t limit = 0;
  if (*std::from_chars(text, text + std::strlen(text), limit).ptr == '\0' && limit > 0 &&
      limit <= largest_trace_limit)
    return limit;
  std::fprintf(stderr, "ksparse-prof: %s must be from 1 to %zu; using %zu\n", variable::trace_limit,
               largest_trace_limit, default_trace_limit);
  return default_trace_limit;
}

// Made at the first callback and never destroyed, since callbacks can come while the process exits.
class Plugin {
 public:
  static Plugin& get() {
    static auto* const plugin = new Plugin;
    return *plugin;
  }

  static ThreadRecorder& thread() {
    thread_local ThreadRecorder* recorder = nullptr;
    if (recorder == nullptr) recorder = &get().add_thread();
    return *recorder;
  }

  void declare(const std::string& key, const std::string& value) {
    recording.settings.append([&](Setting& setting, int) {
      setting = {json_string(key), json_string(ksparse::detail::without_private_names(value))};
    });
  }

  /// A forked copy of the process holds its parent's recording, and keeps quiet.
  void finish(const char* ended, bool is_in_handler) {
    if (getpid() != process_ || is_finalised_) return;
    is_in_handler ? delivery_->deliver_from_handler(ended) : delivery_->deliver(ended);
    if (!is_in_handler) is_finalised_ = true;
  }

  /// Kokkos fences around kernels for a tool, but not around copies, which on a device can be asynchronous.
  void fence_for_copy() const {
    if (recording.is_fenced && fence != nullptr && !thread().is_in_kernel()) fence(0);
  }

  Recording recording;
  MemoryRecorder memory{recording};
  SectionRecorder sections{recording};
  void (*fence)(std::uint32_t) = nullptr;

 private:
  Plugin() {
    recording.json_program = json_string(program_invocation_short_name);
    recording.rank = launcher_rank();
    recording.is_fenced = is_set(variable::fence, true);
    std::vector<ksparse::ConfigurationEntry> facts;
    ksparse::detail::add_library_facts(facts);
    ksparse::detail::add_machine_facts(facts);
    for (const auto& fact : facts) declare(fact.section + "." + fact.key, fact.value);
    recording.start_ns = now_ns();
    delivery_.emplace(recording);
    if (is_set(variable::trace, false) || delivery_->needs_trace()) {
      recording.trace_limit = trace_limit();
      // Zeroed pages take no memory until they are written.
      recording.trace = static_cast<TraceSlot*>(std::calloc(recording.trace_limit, sizeof(TraceSlot)));
    }
  }

  ThreadRecorder& add_thread() {
    const std::lock_guard lock(mutex_);
    return threads_.emplace_back(recording, stacks_);
  }

  pid_t process_ = getpid();
  std::optional<Delivery> delivery_;
  std::atomic<bool> is_finalised_{false};
  std::mutex mutex_;
  Stacks stacks_{recording};
  std::deque<ThreadRecorder> threads_;
};

const char* text(const char* name) { return name != nullptr ? name : ""; }
std::string text(const SpaceHandle& space) { return {space.name, strnlen(space.name, sizeof space.name)}; }

// "work:bytes=123,flops=456". Either may be missing, and keys that a later release adds are passed over.
std::optional<Work> parse_work(std::string_view event) {
  constexpr std::string_view prefix = "work:";
  if (event.substr(0, prefix.size()) != prefix) return std::nullopt;
  Work work;
  for (event.remove_prefix(prefix.size()); !event.empty();) {
    const std::string_view item = event.substr(0, event.find(','));
    event.remove_prefix(std::min(item.size() + 1, event.size()));
    const std::string_view key = item.substr(0, 6);
    if (key != "bytes=" && key != "flops=") continue;
    double& amount = key == "bytes=" ? work.bytes : work.flops;
    const char* end = item.data() + item.size();
    const auto parsed = std::from_chars(item.data() + key.size(), end, amount);
    if (parsed.ec != std::errc{} || parsed.ptr != end || !(amount >= 0 && amount < 1e30)) return std::nullopt;
  }
  return work.bytes > 0 || work.flops > 0 ? std::optional(work) : std::nullopt;
}

thread_local bool is_copying_on_device = false;

}  // namespace

#pragma GCC visibility push(default)
extern "C" {

void kokkosp_init_library(int /*sequence*/, std::uint64_t /*version*/, std::uint32_t /*devices*/,
                          void* /*info*/) {
  Plugin::get();
  static std::once_flag once;
  std::call_once(once, on_early_end,
                 [](const char* ended, bool is_in_handler) { Plugin::get().finish(ended, is_in_handler); });
}

void kokkosp_finalize_library() { Plugin::get().finish("finalize", false); }

void kokkosp_request_tool_settings(std::uint32_t /*count*/, ToolSettings* settings) {
  settings->requires_global_fencing = Plugin::get().recording.is_fenced;
}

void kokkosp_provide_tool_programming_interface(std::uint32_t /*count*/, ToolInterface interface) {
  Plugin::get().fence = interface.fence;
}

// The library's bill takes the place of what the plug-in found out by itself.
void kokkosp_declare_metadata(const char* key, const char* value) {
  const std::string name = text(key);
  const std::string ours = "ksparse.";
  std::string setting = text(value);
  if (name == "Kokkos Version") Plugin::get().recording.spelling = spelling_of_kokkos(setting);
  // Kokkos gives this one as a mangled type.
  if (name == "Default Device") setting = name_if_unlabelled(setting, Spelling::mangled).value_or(setting);
  Plugin::get().declare(name.rfind(ours, 0) == 0 ? name.substr(ours.size()) : "metadata." + name, setting);
}

void kokkosp_begin_parallel_for(const char* name, std::uint32_t /*device*/, std::uint64_t* token) {
  *token = Plugin::thread().begin_kernel(Kind::parallel_for, text(name));
}
void kokkosp_begin_parallel_reduce(const char* name, std::uint32_t /*device*/, std::uint64_t* token) {
  *token = Plugin::thread().begin_kernel(Kind::parallel_reduce, text(name));
}
void kokkosp_begin_parallel_scan(const char* name, std::uint32_t /*device*/, std::uint64_t* token) {
  *token = Plugin::thread().begin_kernel(Kind::parallel_scan, text(name));
}
void kokkosp_end_parallel_for(std::uint64_t token) { Plugin::thread().end_kernel(token); }
void kokkosp_end_parallel_reduce(std::uint64_t token) { Plugin::thread().end_kernel(token); }
void kokkosp_end_parallel_scan(std::uint64_t token) { Plugin::thread().end_kernel(token); }

void kokkosp_push_profile_region(const char* name) { Plugin::thread().push_region(text(name)); }
void kokkosp_pop_profile_region() { Plugin::thread().pop_region(); }

void kokkosp_create_profile_section(const char* name, std::uint32_t* id) {
  *id = Plugin::get().sections.create(text(name));
}
void kokkosp_start_profile_section(std::uint32_t id) { Plugin::get().sections.start(id); }
void kokkosp_stop_profile_section(std::uint32_t id) { Plugin::get().sections.stop(id); }
void kokkosp_destroy_profile_section(std::uint32_t id) { Plugin::get().sections.destroy(id); }

void kokkosp_profile_event(const char* name) {
  if (const auto work = parse_work(text(name))) Plugin::thread().announce(*work);
}

void kokkosp_begin_deep_copy(SpaceHandle to_space, const char* to, const void* /*to_data*/,
                             SpaceHandle from_space, const char* from, const void* /*from_data*/,
                             std::uint64_t bytes) {
  is_copying_on_device = text(to_space) != "Host" || text(from_space) != "Host";
  if (is_copying_on_device) Plugin::get().fence_for_copy();
  const std::string name = "copy " + std::string(text(from)) + " (" + text(from_space) + ") to " + text(to) +
                           " (" + text(to_space) + ")";
  Plugin::thread().begin_copy(name.c_str(), bytes);
}

void kokkosp_end_deep_copy() {
  if (is_copying_on_device) Plugin::get().fence_for_copy();
  Plugin::thread().end_copy();
}

void kokkosp_allocate_data(SpaceHandle space, const char* label, const void* address, std::uint64_t bytes) {
  Plugin::get().memory.allocate(text(space), text(label), address, bytes);
}

void kokkosp_deallocate_data(SpaceHandle space, const char* /*label*/, const void* address,
                             std::uint64_t /*bytes*/) {
  Plugin::get().memory.deallocate(text(space), address);
}

}  // extern "C"
#pragma GCC visibility pop
