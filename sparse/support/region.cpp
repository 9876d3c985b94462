#include <ksparse/support/region.hpp>

#include <Kokkos_Core.hpp>

namespace ksparse::detail {
namespace {
thread_local const Region* innermost_region = nullptr;
}

Region::Region(const char* name)
    : name_(name),
      parent_(innermost_region),
      pushed_(*name != 0 && Kokkos::Profiling::profileLibraryLoaded()) {
  if (pushed_) {
    declare_configuration();
    Kokkos::Profiling::pushRegion(name);
  }
  if (*name != 0) innermost_region = this;
}

Region::~Region() {
  innermost_region = parent_;
  if (pushed_) Kokkos::Profiling::popRegion();
}

const Region* Region::innermost() noexcept { return innermost_region; }

}  // namespace ksparse::detail
