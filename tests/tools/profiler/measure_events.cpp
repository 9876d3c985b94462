// measure_events TOOL...: what a region and a kernel cost in each Kokkos tool. The callbacks are called
// directly, and the tools take turns. Each figure is a median over the turns.
#include <dlfcn.h>

#include <algorithm>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <random>
#include <stdexcept>
#include <string>
#include <vector>

namespace {

struct Tool {
  template <class Function>
  Function* find(const char* name) const {
    void* function = library != nullptr ? dlsym(library, name) : nullptr;
    if (function == nullptr) throw std::runtime_error(std::string(path) + ": cannot load " + name);
    return reinterpret_cast<Function*>(function);
  }

  const char* path;
  void* library = dlopen(path, RTLD_NOW);
};

// Nanoseconds for each pair of callbacks, where every region holds four kernels.
double time_turn(const Tool& tool, const std::vector<const char*>& labels) {
  auto* push = tool.find<void(const char*)>("kokkosp_push_profile_region");
  auto* pop = tool.find<void()>("kokkosp_pop_profile_region");
  auto* begin = tool.find<void(const char*, std::uint32_t, std::uint64_t*)>("kokkosp_begin_parallel_for");
  auto* end = tool.find<void(std::uint64_t)>("kokkosp_end_parallel_for");
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t call = 0; call < labels.size(); ++call) {
    if (call % 4 == 0) push("KokkosSparse::gauss_seidel::apply[ETI]");
    std::uint64_t token = 0;
    begin(labels[call], 0, &token);
    end(token);
    if (call % 4 == 3) pop();
  }
  const std::chrono::duration<double, std::nano> time = std::chrono::steady_clock::now() - start;
  return time.count() / (1.25 * static_cast<double>(labels.size()));
}

void compare(const std::vector<Tool>& tools, int distinct, bool is_shuffled) {
  std::vector<std::string> names(distinct);
  for (int k = 0; k < distinct; ++k) names[k] = "KokkosSparse::gauss_seidel::PSGS[" + std::to_string(k) + "]";
  std::vector<const char*> labels(40'000);
  for (std::size_t call = 0; call < labels.size(); ++call) labels[call] = names[call % distinct].c_str();
  if (is_shuffled) std::shuffle(labels.begin(), labels.end(), std::mt19937(distinct));

  constexpr int turns = 41;
  std::vector<std::vector<double>> times(tools.size());
  for (int turn = 0; turn < turns; ++turn) {
    for (std::size_t k = 0; k < tools.size(); ++k) times[k].push_back(time_turn(tools[k], labels));
  }
  for (std::size_t k = 0; k < tools.size(); ++k) {
    std::sort(times[k].begin(), times[k].end());
    std::printf("%4d labels %-8s %6.1f ns  %s\n", distinct, is_shuffled ? "shuffled" : "in turn",
                times[k][turns / 2], tools[k].path);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  if (argc < 2) throw std::runtime_error("usage: measure_events TOOL...");
  std::vector<Tool> tools;
  for (int k = 1; k < argc; ++k) {
    tools.push_back({argv[k]});
    tools.back().find<void(int, std::uint64_t, std::uint32_t, void*)>("kokkosp_init_library")(0, 0, 0,
                                                                                              nullptr);
  }
  compare(tools, 1, false);
  compare(tools, 20, false);
  compare(tools, 1000, true);
  std::fflush(stdout);
  std::_Exit(0);  // no tool is to report
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 2;
}
