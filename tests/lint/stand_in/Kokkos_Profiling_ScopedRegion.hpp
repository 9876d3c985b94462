#pragma once

namespace Kokkos::Profiling {

struct ScopedRegion {
  explicit ScopedRegion(const char* name);
  ~ScopedRegion();
};

}  // namespace Kokkos::Profiling
