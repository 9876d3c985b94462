#pragma once

// The shape of Kokkos 4's interface, with the forms that 3.4 lacks. Nothing here runs a kernel.

#define KOKKOS_LAMBDA [=]
#define KOKKOS_FUNCTION

namespace Kokkos {

template <class... Traits>
struct RangePolicy {
  RangePolicy(long begin, long end);
};

template <int N>
struct Rank {};

template <class R, class Team>
struct TeamThreadMDRange {
  TeamThreadMDRange(const Team& team, int rows, int columns);
};
template <class R, class Team>
struct ThreadVectorMDRange {
  ThreadVectorMDRange(const Team& team, int rows, int columns);
};
template <class R, class Team>
struct TeamVectorMDRange {
  TeamVectorMDRange(const Team& team, int rows, int columns);
};

template <class Policy, class Functor>
void parallel_for(const char* /*label*/, const Policy& /*policy*/, const Functor& /*functor*/) {}
template <class Policy, class Functor>
void parallel_for(const Policy& policy, const Functor& functor) {
  parallel_for("", policy, functor);
}
template <class Policy, class Functor, class Total>
void parallel_scan(const Policy& /*policy*/, const Functor& /*functor*/, Total& /*total*/) {}

namespace Profiling {
void pushRegion(const char* name);
void popRegion();
}  // namespace Profiling

}  // namespace Kokkos
