#include <Kokkos_Core.hpp>

enum class Way { up, down };
struct Heat {
  template <bool Energy> struct Step {};
  template <int Shift, Way W, class Scalar = void> struct Pass {};
  template <class Tag> void operator()(Tag, int) const {}
  template <class Scalar>
  void run() {
    Kokkos::parallel_for(Kokkos::RangePolicy<Step<true>>(0, 4), *this);
    Kokkos::parallel_for(Kokkos::RangePolicy<Step<false>>(0, 4), *this);
    Kokkos::parallel_for(Kokkos::RangePolicy<Pass<-1, Way::up, Scalar>>(0, 4), *this);
  }
};
template void Heat::run<double>();

template <class Scalar> struct Scale { void operator()(int) const {} };
void scale() {
  Kokkos::parallel_for(4, Scale<double>());
  Kokkos::parallel_for(4, Scale<float>());
}
void only() { Kokkos::parallel_for(4, Scale<double>()); }
