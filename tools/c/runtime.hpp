#pragma once

#include <ksparse/support/kokkos.hpp>

namespace ksparse::c {

using Space = Kokkos::DefaultExecutionSpace;

/// The default instance. Starts Kokkos unless the program has, and then ends it at exit.
Space running_space();

/// Deletes `*handle`, and sets it to null. Once Kokkos has ended, its memory can no longer be freed.
template <class Handle>
void destroy(Handle** handle) noexcept {
  if (handle == nullptr) return;
  if (Kokkos::is_initialized()) delete *handle;
  *handle = nullptr;
}

}  // namespace ksparse::c
