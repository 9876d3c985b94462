#include <Kokkos_Core.hpp>

struct Fill { void operator()(int) const {} };
struct Good { static constexpr const char* label = "App::f::good"; };
struct Bad { static constexpr const char* label = "bad trait"; };
constexpr const char* pick(bool forward) { return forward ? "App::f[forward]" : "App::f[sideways]"; }

template <class Traits>
void from_trait() { Kokkos::parallel_for(Traits::label, 4, Fill()); }  // finding: kokkos-label-format
template void from_trait<Good>();
template void from_trait<Bad>();

std::string numbered(int number, const char* name);
void built() {
  Kokkos::parallel_for(numbered(1, "App::f"), 4, Fill());
  Kokkos::parallel_for(numbered(2, "my kernel"), 4, Fill());  // finding: kokkos-label-format
}

void labels(bool forward, const std::string& unknown) {
  Kokkos::parallel_for("App::f::g[forward,ETI]", 4, Fill());
  Kokkos::parallel_for("App::f", 4, Fill());
  Kokkos::parallel_for("my kernel", 4, Fill());  // finding: kokkos-label-format
  Kokkos::parallel_for("App::f[", 4, Fill());  // finding: kokkos-label-format
  Kokkos::parallel_for("Other::f", 4, Fill());  // finding: kokkos-label-format
  Kokkos::parallel_for("App::f[N=4]", 4, Fill());  // finding: kokkos-label-format
  Kokkos::parallel_for(pick(forward), 4, Fill());  // finding: kokkos-label-format
  const std::string prefix = "App::f";
  std::string whole = prefix + " g";
  Kokkos::parallel_for(prefix + "::g", 4, Fill());
  Kokkos::parallel_for(whole, 4, Fill());  // finding: kokkos-label-format
  Kokkos::parallel_for((prefix + "-g").c_str(), 4, Fill());  // finding: kokkos-label-format
  Kokkos::parallel_for(unknown + " g", 4, Fill());
  Kokkos::Profiling::pushRegion(forward ? "App::f[ETI]" : "setup");  // finding: kokkos-label-format
  Kokkos::Profiling::popRegion();
  const Kokkos::View<int*> views_are_exempt("x", 4);
}
