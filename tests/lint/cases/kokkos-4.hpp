#include <Kokkos_Core.hpp>
#include <Kokkos_Profiling_ScopedRegion.hpp>
#include <caliper.hpp>

using Kokkos::Profiling::ScopedRegion;

template <class Team>
void ranges(const Team& team) {
  Kokkos::parallel_for(Kokkos::TeamThreadMDRange<Kokkos::Rank<2>, Team>(team, 2, 2), [](int, int) {});
  Kokkos::parallel_for(Kokkos::ThreadVectorMDRange<Kokkos::Rank<2>, Team>(team, 2, 2), [](int, int) {});
  const auto held = Kokkos::TeamVectorMDRange<Kokkos::Rank<2>, Team>(team, 2, 2);
  Kokkos::parallel_for(held, [](int, int) {});
}
template void ranges(const int&);

namespace Impl {
inline void launch() { Kokkos::parallel_for("a", 4, [](int) {}); }
template <class Functor>
void scan(Functor functor) {
  Kokkos::parallel_scan(4, functor, Functor::total());  // finding: kokkos-missing-label
}
}  // namespace Impl

inline void guarded() {
  const ScopedRegion region("a");
  Impl::launch();
}
inline void discarded() {  // finding: kokkos-missing-region
  ScopedRegion("a");  // finding: kokkos-unbalanced-region
  Impl::launch();
}
template <class T>
void discarded_in_template() { ScopedRegion{T::name}; }  // finding: kokkos-unbalanced-region
inline void closed_too_soon() {  // finding: kokkos-missing-region
  { const ScopedRegion region("a"); }
  Impl::launch();
}
inline void marked_function() {
  CALI_CXX_MARK_FUNCTION;
  Impl::launch();
}
inline void marked_range(bool early) {
  CALI_MARK_BEGIN("a");
  Impl::launch();
  if (early) return;  // finding: kokkos-unbalanced-region
  CALI_MARK_END("a");
}
