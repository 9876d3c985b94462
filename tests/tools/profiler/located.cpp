// Unlabelled kernels, built with optimisation and debug information. The tests find each by its comment.
#include <Kokkos_Core.hpp>

// NOLINTBEGIN(kokkos-missing-label, kokkos-label-format): this plays an application that lacks labels
struct Heat {
  using value_type = double;
  struct Push {};
  template <int>
  struct Pull {};
  void operator()(Push /*tag*/, int /*cell*/) const {}
  template <int N>
  void operator()(Pull<N> /*tag*/, int /*cell*/) const {}
  void operator()(int /*cell*/) const {}
  void operator()(int /*cell*/, double& sum) const { sum += 1; }
};

template <class... Tags>
using Range = Kokkos::RangePolicy<Kokkos::DefaultHostExecutionSpace, Tags...>;

template <class Body>
void loop(const Body& body, const char* label = "") {
  Kokkos::parallel_for(label, Range<>(0, 4), body);
}

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos(argc, argv);
  double sum = 0;
  Kokkos::parallel_for(Range<Heat::Push>(0, 4), Heat{});     // launch: Heat/Heat::Push
  Kokkos::parallel_for(Range<Heat::Pull<0>>(0, 4), Heat{});  // launch: Heat/Heat::Pull
  Kokkos::parallel_reduce(Range<>(0, 4), Heat{}, sum);       // launch: Heat
  Kokkos::parallel_for(Range<>(0, 4), Heat{});               // launch: Heat
  Kokkos::parallel_for(Range<>(0, 4), [](int) {});           // launch: lambda
  Kokkos::parallel_for(Range<>(0, 4), [](int) {});           // launch: lambda
  loop([](int) {});                                          // launch: lambda
  Kokkos::Profiling::pushRegion("labelled");
  Kokkos::parallel_for("Heat", Range<>(0, 4), Heat{});
  Kokkos::Profiling::popRegion();
}
// NOLINTEND(kokkos-missing-label, kokkos-label-format)
