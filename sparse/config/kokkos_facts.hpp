#pragma once

#include <ksparse/config/host_facts.hpp>

namespace ksparse::detail {

/// What the compiler of the library's kernels, and Kokkos itself, know: parts of "build" and "kokkos".
void add_kokkos_facts(Facts& facts);

}  // namespace ksparse::detail
