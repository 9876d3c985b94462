// Starts Kokkos, opens a region for each test case, and checks every name that the library gives a tool.

#define CATCH_CONFIG_EXTERNAL_INTERFACES
#include <Kokkos_Core.hpp>

#include <cstdlib>
#include <iostream>
#include <mutex>
#include <regex>

#include "catch.hpp"
#include "events.hpp"

namespace testing {

Events& events() {
  static Events recorded;
  return recorded;
}

bool is_recording() {
  const char* wanted = std::getenv("KSPARSE_TEST_HOOKS");
  return wanted == nullptr || std::string(wanted) != "0";
}

namespace {

namespace Tools = Kokkos::Tools::Experimental;

std::mutex mutex;
std::set<std::string> faults;
thread_local std::vector<std::string> open_regions;

bool starts_with(const std::string& text, const char* start) { return text.rfind(start, 0) == 0; }

bool in_library() {
  return !open_regions.empty() && !starts_with(open_regions.back(), "KokkosSparse::Test::");
}

void check_name(const std::string& name, const char* what, const char* pattern) {
  static std::set<std::string> seen;
  if (!seen.insert(what + name).second || std::regex_match(name, std::regex(pattern))) return;
  faults.insert(std::string(what) + " off the grammar: " + name);
}

constexpr const char* kernel_grammar = R"(KokkosSparse::[a-z_]+::\w+(\[[A-Za-z_]+(,[a-z_]+)*\])?)";

void on_kernel(const char* label, std::uint32_t, std::uint64_t*) {
  const std::lock_guard lock(mutex);
  events().kernels.insert(label);
  if (starts_with(label, "Kokkos::") && !in_library()) return;  // Kokkos' own, for the test
  if (starts_with(label, "KokkosSparse::Test::")) return;
  if (starts_with(label, "Kokkos::View::destruction"))
    return;  // 3.4 announces it even with nothing to destroy
  check_name(label, "kernel", kernel_grammar);
  if (!in_library()) faults.insert(std::string("kernel outside the library's regions: ") + label);
}

void on_push(const char* name) {
  const std::lock_guard lock(mutex);
  events().regions.insert(name);
  open_regions.emplace_back(name);
  if (in_library() && !starts_with(name, "KokkosSparse::named["))
    check_name(name, "region", R"(KokkosSparse(::[a-z_]+){1,2}\[(ETI|noETI|TPL_[A-Z]+|level_\d+)\])");
}

void on_pop() {
  const std::lock_guard lock(mutex);
  if (open_regions.empty()) {
    faults.insert("a region was popped too often");
  } else {
    open_regions.pop_back();
  }
}

void on_allocation(Kokkos::Tools::SpaceHandle, const char* label, const void*, std::uint64_t bytes) {
  const std::lock_guard lock(mutex);
  ++events().allocations;
  events().bytes[label] += bytes;
  // The last is the OpenMP scratch of 3.4, and no View.
  const bool kokkos_own =
      starts_with(label, "Kokkos::") || starts_with(label, "Internal") || starts_with(label, "[unlabeled]");
  if (in_library() && !kokkos_own) check_name(label, "View", kernel_grammar);
}

void on_fence(const char* name, std::uint32_t, std::uint64_t*) {
  const std::lock_guard lock(mutex);
  if (starts_with(name, "Kokkos::fence") || starts_with(name, "HostSpace::")) ++events().global_fences;
}

#if CATCH_VERSION_MAJOR >= 3
using ListenerBase = Catch::EventListenerBase;
#else
using ListenerBase = Catch::TestEventListenerBase;
#endif

struct KokkosListener : ListenerBase {
  using ListenerBase::ListenerBase;

  void testRunStarting(const Catch::TestRunInfo&) override {
    Kokkos::initialize();
    if (!is_recording()) return;
    Tools::set_begin_parallel_for_callback(on_kernel);
    Tools::set_begin_parallel_reduce_callback(on_kernel);
    Tools::set_begin_parallel_scan_callback(on_kernel);
    Tools::set_push_region_callback(on_push);
    Tools::set_pop_region_callback(on_pop);
    Tools::set_allocate_data_callback(on_allocation);
    Tools::set_begin_fence_callback(on_fence);
  }

  void testCaseStarting(const Catch::TestCaseInfo& test) override {
    Kokkos::Profiling::pushRegion("KokkosSparse::Test::" +
                                  std::regex_replace(test.name, std::regex(R"(\W+)"), "_"));
    events() = {};
  }

  void testCaseEnded(const Catch::TestCaseStats&) override {
    if (in_library()) faults.insert("region left open: " + open_regions.back());
    Kokkos::Profiling::popRegion();
  }

  void testRunEnded(const Catch::TestRunStats&) override {
    Kokkos::finalize();
    for (const std::string& fault : faults) std::cerr << fault << '\n';
    if (!faults.empty()) std::exit(1);
  }
};

}  // namespace

CATCH_REGISTER_LISTENER(KokkosListener)

}  // namespace testing
