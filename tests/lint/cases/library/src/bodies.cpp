#include "private.hpp"

void lib::Impl::bare_elsewhere() { not_public(); }
void lib::Impl::guarded_elsewhere() {
  const Timer timer("a");
  not_public();
}
void lib::declared_here() { not_public(); }  // finding: kokkos-missing-region
