#include "host_facts.hpp"

#include <dlfcn.h>
#include <fmt/core.h>
#include <sys/utsname.h>
#include <unistd.h>

#include <array>
#include <cstdlib>
#include <fstream>

namespace ksparse::detail {
namespace {

// Whole names only: a prefix such as OMP_ or SLURM_ would let private values through.
constexpr std::array allowed_variables{
    "OMP_NUM_THREADS",      "OMP_PROC_BIND",        "OMP_PLACES",          "OMP_SCHEDULE",
    "OMP_DYNAMIC",          "OMP_WAIT_POLICY",      "OMP_THREAD_LIMIT",    "OMP_MAX_ACTIVE_LEVELS",
    "GOMP_CPU_AFFINITY",    "GOMP_SPINCOUNT",       "KMP_AFFINITY",        "KMP_BLOCKTIME",
    "KOKKOS_NUM_THREADS",   "KOKKOS_DEVICE_ID",     "KOKKOS_NUM_DEVICES",  "KOKKOS_MAP_DEVICE_ID_BY",
    "CUDA_VISIBLE_DEVICES", "CUDA_LAUNCH_BLOCKING", "CUDA_MODULE_LOADING", "CUDA_MANAGED_FORCE_DEVICE_ALLOC",
    "MKL_NUM_THREADS",      "MKL_THREADING_LAYER",  "OPENBLAS_NUM_THREADS"};

// The rest of the first line of a system file that starts with `key`.
std::string field_of(const char* path, const std::string& key) {
  std::ifstream file(path);
  for (std::string line; std::getline(file, line);) {
    if (line.rfind(key, 0) != 0) continue;
    const std::size_t begin = line.find_first_not_of(" \t:=\"", key.size());
    return begin == std::string::npos ? "" : line.substr(begin, line.find_last_not_of(" \"") + 1 - begin);
  }
  return "";
}

std::string simd_level() {
  const std::string flags =
      " " + field_of("/proc/cpuinfo", "flags") + field_of("/proc/cpuinfo", "Features") + " ";
  for (const auto& [flag, level] : {std::pair{" avx512f ", "AVX-512"},
                                    {" avx2 ", "AVX2"},
                                    {" avx ", "AVX"},
                                    {" sse2 ", "SSE2"},
                                    {" sve ", "SVE"},
                                    {" asimd ", "NEON"}}) {
    if (flags.find(flag) != std::string::npos) return level;
  }
  return "unknown";
}

// As the OpenMP runtime reports it, whichever variable set it.
std::string thread_binding() {
  auto* policy = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_proc_bind"));
  auto* places = reinterpret_cast<int (*)()>(dlsym(RTLD_DEFAULT, "omp_get_num_places"));
  if (policy == nullptr || places == nullptr || policy() == 0) return "unbound";
  constexpr std::array names{"false", "true", "primary", "close", "spread", "vendor"};  // omp_proc_bind_t
  return fmt::format("{} over {} places", names[std::min(policy(), 5)], places());
}

template <class... Arguments>
bool call_cuda(const char* name, Arguments... arguments) {
  auto* function = reinterpret_cast<int (*)(Arguments...)>(loaded_function("libcuda.", name));
  return function != nullptr && function(arguments...) == 0;
}

// Through the driver, if the program has loaded and initialised it.
std::string gpu() {
  int device = 0;
  call_cuda("cuCtxGetDevice", &device);
  std::array<char, 256> name{};
  if (!call_cuda("cuDeviceGetName", name.data(), static_cast<int>(name.size()), device)) return "none in use";
  constexpr int capability_major = 75;  // CUdevice_attribute
  constexpr int capability_minor = 76;
  int major = 0;
  int minor = 0;
  std::size_t bytes = 0;
  call_cuda("cuDeviceGetAttribute", &major, capability_major, device);
  call_cuda("cuDeviceGetAttribute", &minor, capability_minor, device);
  call_cuda("cuDeviceTotalMem_v2", &bytes, device);
  return fmt::format("{}, sm_{}{}, {} GiB", name.data(), major, minor, bytes >> 30);
}

}  // namespace

void add_machine_facts(Facts& facts) {
  const auto add = [&](const char* key, const std::string& value) {
    if (!value.empty()) facts.push_back({"machine", key, value});
  };
  utsname system{};
  uname(&system);
  add("system", field_of("/etc/os-release", "PRETTY_NAME"));
  add("kernel", fmt::format("{} {} {}", system.sysname, system.release, system.machine));
  add("cpu", field_of("/proc/cpuinfo", "model name"));
  add("simd", simd_level());
  add("logical_cpus", std::to_string(sysconf(_SC_NPROCESSORS_ONLN)));
  add("memory", fmt::format("{} GiB", (sysconf(_SC_PHYS_PAGES) * sysconf(_SC_PAGESIZE) + (1 << 29)) >> 30));
  add("thread_binding", thread_binding());
  add("main_thread_cpus", field_of("/proc/self/status", "Cpus_allowed_list"));
  add("gpu", gpu());
  add("gpu_driver", field_of("/sys/module/nvidia/version", ""));

  for (const char* variable : allowed_variables) {
    if (const char* value = std::getenv(variable)) facts.push_back({"environment", variable, value});
  }
}

}  // namespace ksparse::detail
