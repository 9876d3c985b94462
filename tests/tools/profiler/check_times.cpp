// check_times PLUGIN: loads the plug-in, and holds its times against another clock. Exits 1 if they disagree.
#include "model/load.hpp"
#include "model/output.hpp"

#include <Kokkos_Core.hpp>

#include <sys/mman.h>

#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <filesystem>

namespace check {

constexpr int calls = 10;

// The profile's time for all calls of a kernel must lie between two bounds.
struct Expected {
  std::string label;
  double reference;
  double least;
  double most;
};

using Clock = std::chrono::steady_clock;
double since(Clock::time_point start) { return std::chrono::duration<double>(Clock::now() - start).count(); }

// A timer inside the kernel and one around its launch enclose the profile's, however busy the machine is.
Expected on_host(int milliseconds) {
  const std::string label = "KokkosSparse::Test::host[" + std::to_string(milliseconds) + "ms]";
  double inside = 0;
  double around = 0;
  for (int call = 0; call < calls; ++call) {
    const auto launch = Clock::now();
    Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace>(0, 1), [&](int) {
      const auto start = Clock::now();
      while (since(start) < milliseconds / 1e3) continue;
      inside += since(start);
    });
    around += since(launch);
  }
  return {label, inside, inside, around};
}

#ifdef KOKKOS_ENABLE_CUDA
struct Spin {
  long long cycles;
  __device__ void operator()(int /*thread*/) const {
    for (const long long start = clock64(); clock64() - start < cycles;) continue;
  }
};

struct Scale {
  Kokkos::View<double*> x;
  __device__ void operator()(int k) const { x(k) = 0.5 * x(k) + 1; }
};

// The events time launches made with the tool paused, so they include none of its fences.
template <class Kernel>
Expected on_gpu(const std::string& label, int size, const Kernel& kernel) {
  const auto launch_all = [&] {
    for (int call = 0; call < calls; ++call)
      Kokkos::parallel_for(label, Kokkos::RangePolicy<Kokkos::Cuda>(0, size), kernel);
  };
  cudaEvent_t start, stop;
  cudaEventCreate(&start);
  cudaEventCreate(&stop);
  Kokkos::Tools::Experimental::pause_tools();
  for (int warm_up = 0; warm_up < 5; ++warm_up) launch_all();
  cudaEventRecord(start, Kokkos::Cuda().cuda_stream());
  launch_all();
  cudaEventRecord(stop, Kokkos::Cuda().cuda_stream());
  cudaEventSynchronize(stop);
  Kokkos::Tools::Experimental::resume_tools();
  launch_all();
  float milliseconds = 0;
  cudaEventElapsedTime(&milliseconds, start, stop);
  const double seconds = milliseconds / 1e3;
  return {label, seconds, 0.95 * seconds, 1.05 * seconds};
}
#endif

std::vector<Expected> run_kernels() {
  const Kokkos::ScopeGuard kokkos;
  std::vector<Expected> expected{on_host(1), on_host(20)};
#ifdef KOKKOS_ENABLE_CUDA
  constexpr int size = 1 << 28;
  // The launch and the fence, which the profile's time holds, can pass 5% of half a millisecond.
  constexpr double launch_and_fence = 40e-6;
  expected.push_back(on_gpu("KokkosSparse::Test::gpu[short]", 32, Spin{1'000'000}));
  expected.back().most += calls * launch_and_fence;
  expected.push_back(on_gpu("KokkosSparse::Test::gpu[long]", 32, Spin{20'000'000}));
  expected.push_back(on_gpu("KokkosSparse::Test::gpu[stream]", size,
                            Scale{Kokkos::View<double*>("KokkosSparse::Test::x", size)}));
#endif
  return expected;
}

}  // namespace check

int main(int argc, char** argv) {
  if (argc != 2) {
    std::fputs("usage: check_times PLUGIN\n", stderr);
    return 2;
  }
  const std::string profile = "/dev/fd/" + std::to_string(memfd_create("profile", 0));
  const std::string plugin = std::filesystem::absolute(argv[1]);
  setenv("KOKKOS_PROFILE_LIBRARY", plugin.c_str(), 1);
  setenv("KOKKOS_TOOLS_LIBS", plugin.c_str(), 1);
  setenv(ksparse::prof::variable::output, profile.c_str(), 1);
  unsetenv(ksparse::prof::variable::collect);

  const auto all_expected = check::run_kernels();
  const auto nodes = ksparse::prof::load_profiles({profile})[0].nodes;
  bool all_agree = true;
  for (const check::Expected& expected : all_expected) {
    ksparse::prof::Timing timing;
    for (const auto& node : nodes) {
      if (node.name == expected.label) timing.add(node.timing);
    }
    const bool agrees =
        timing.calls == check::calls && expected.least <= timing.seconds && timing.seconds <= expected.most;
    std::printf("%-32s profile %.6f s, other clock %.6f s, ratio %.4f: %s\n", expected.label.c_str(),
                timing.seconds, expected.reference, timing.seconds / expected.reference,
                agrees ? "agrees" : "DISAGREES");
    all_agree = all_agree && agrees;
  }
  return all_agree ? 0 : 1;
}
