#include <Kokkos_Core.hpp>

namespace Impl {
struct Fill { void operator()(int) const {} };

inline void launches() {
  Kokkos::parallel_for(4, Fill());  // NOLINT(kokkos-missing-label)
  // NOLINTNEXTLINE(bugprone-something, kokkos-missing-label): a reason
  Kokkos::parallel_for(4, Fill());
  // NOLINTBEGIN(kokkos-missing-label)
  Kokkos::parallel_for(4, Fill());
  // NOLINTEND(kokkos-missing-label)
  Kokkos::parallel_for(4, Fill());  // NOLINT finding: kokkos-missing-label
  Kokkos::parallel_for(4, Fill());  // NOLINT(*) finding: kokkos-missing-label
  Kokkos::parallel_for(4, Fill());  // NOLINT(bugprone-something) finding: kokkos-missing-label
  Kokkos::parallel_for(sizeof("// NOLINT(kokkos-missing-label)"), Fill());  // finding: kokkos-missing-label
  Kokkos::parallel_for("a", 4, Fill());  // NOLINT(kokkos-missing-label) finding: unused-suppression
  Kokkos::parallel_for("a", 4, Fill());  // NOLINT(kokkos-label-format): that rule is off
#ifdef OTHER_BUILD
  Kokkos::parallel_for(4, Fill());  // NOLINT(kokkos-missing-label)
#endif
}
#define UNUSED_HERE Kokkos::parallel_for(4, Fill())  // NOLINT(kokkos-missing-label)

template <class Traits>
void label_from_elsewhere() { Kokkos::parallel_for(Traits::label, 4, Fill()); }  // NOLINT(kokkos-missing-label)
}  // namespace Impl

// NOLINTNEXTLINE(kokkos-missing-region)
template <class T>
void excused() { Impl::launches(); }
void defined_elsewhere();  // NOLINT(kokkos-missing-region)
inline void launches_in_another_build() {  // NOLINT(kokkos-missing-region)
#ifdef OTHER_BUILD
  Impl::launches();
#endif
}
inline void launches_nothing() {}  // NOLINT(kokkos-missing-region) finding: unused-suppression
