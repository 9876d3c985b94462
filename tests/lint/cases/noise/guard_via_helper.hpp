#include <Kokkos_Core.hpp>

namespace app {
inline void enter(const char* name) { Kokkos::Profiling::pushRegion(name); }
inline void leave() { Kokkos::Profiling::popRegion(); }
struct Span {
  explicit Span(const char* name) { enter(name); }
  ~Span() { leave(); }
};
struct Timed { Span span{"app::Timed"}; };
inline void fill() {  // finding: kokkos-missing-region
  Kokkos::parallel_for("app::fill", 4, KOKKOS_LAMBDA(int) {});
}
inline void step() {
  Span span("app::step");
  fill();
}
inline void held() {
  const Timed timed;
  fill();
}
}  // namespace app
