#pragma once

// What Kokkos has told its tools since the current test case began. listener.cpp records it.

#include <map>
#include <set>
#include <string>

namespace testing {

struct Events {
  std::multiset<std::string> kernels;
  std::multiset<std::string> regions;
  int allocations = 0;
  int global_fences = 0;                     // Kokkos 3.4 reports none
  std::map<std::string, std::size_t> bytes;  // allocated under each label
};

/// False under KSPARSE_TEST_HOOKS=0, which runs the tests as an application without a tool runs.
bool is_recording();
Events& events();

}  // namespace testing
