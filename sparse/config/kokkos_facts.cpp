// All of the bill's dealings with Kokkos. This file is compiled with the flags of the library's kernels.
#include <ksparse/config/kokkos_facts.hpp>
#include <ksparse/support/region.hpp>

#include <Kokkos_Core.hpp>

#include "kernels_options.hpp"

#include <iostream>
#include <mutex>

namespace ksparse {
namespace {

#if defined(__AVX512F__)
constexpr const char* compiled_simd = "AVX-512";
#elif defined(__AVX2__)
constexpr const char* compiled_simd = "AVX2";
#elif defined(__AVX__)
constexpr const char* compiled_simd = "AVX";
#elif defined(__SSE2__)
constexpr const char* compiled_simd = "SSE2";
#elif defined(__ARM_FEATURE_SVE)
constexpr const char* compiled_simd = "SVE";
#elif defined(__ARM_NEON)
constexpr const char* compiled_simd = "NEON";
#else
constexpr const char* compiled_simd = "none";
#endif

}  // namespace

void detail::add_kokkos_facts(Facts& facts) {
  using std::to_string;
  const std::string space = Kokkos::DefaultExecutionSpace::name();
  facts.push_back({"build", "cxx_standard", to_string(__cplusplus / 100 % 100)});
  facts.push_back({"build", "simd", compiled_simd});
#ifdef _OPENMP
  facts.push_back({"build", "openmp", to_string(_OPENMP)});
#endif
#ifdef __CUDACC_VER_MAJOR__
  facts.push_back({"build", "cuda_compiler",
                   "nvcc " + to_string(__CUDACC_VER_MAJOR__) + "." + to_string(__CUDACC_VER_MINOR__) + "." +
                       to_string(__CUDACC_VER_BUILD__)});
#endif
  facts.push_back({"build", "precompiled",
                   "scalars double and complex<double>, ordinals int, offsets int and size_t, on " + space});

  const int patch = KOKKOS_VERSION % 100;
  facts.push_back({"kokkos", "version",
                   to_string(KOKKOS_VERSION / 10000) + "." + to_string(KOKKOS_VERSION / 100 % 100) +
                       (patch < 10 ? ".0" : ".") + to_string(patch)});
  facts.push_back({"kokkos", "execution_space", space});
  facts.push_back({"kokkos", "memory_space", Kokkos::DefaultExecutionSpace::memory_space::name()});
  facts.push_back({"kokkos", "host_space", Kokkos::DefaultHostExecutionSpace::name()});
  facts.push_back({"kokkos", "threads",
                   Kokkos::is_initialized() ? to_string(Kokkos::DefaultHostExecutionSpace().concurrency())
                                            : "not initialised"});
  const std::string options = build::kernels_options;
  facts.push_back({"kokkos", "kernels_options", options.substr(options.empty() ? 0 : 1), true});
}

void detail::declare_configuration() {
  static std::once_flag once;
  std::call_once(once, [] {
    for (const auto& entry : configuration()) {
      Kokkos::Tools::declareMetadata("ksparse." + entry.section + "." + entry.key, entry.value);
    }
  });
}

void print_configuration_at_finalize() {
  static std::once_flag once;
  std::call_once(once, [] { Kokkos::push_finalize_hook([] { print_configuration(std::cerr, true); }); });
}

}  // namespace ksparse
