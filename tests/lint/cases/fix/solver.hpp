#ifndef SOLVER_HPP
#define SOLVER_HPP

#include <Kokkos_Core.hpp>

#define CHECKED(statement) statement

namespace app {

struct Forward {};
struct Backward {};
struct Sweep {
  KOKKOS_FUNCTION void operator()(Forward, int) const {}
  KOKKOS_FUNCTION void operator()(Backward, int) const {}
};

template <class Space>
void smooth(int n) {
  Kokkos::parallel_for(Kokkos::RangePolicy<Space, Forward>(0, n), Sweep());
  Kokkos::parallel_for(
      Kokkos::RangePolicy<Space, Backward>(0, n), Sweep());
}

inline double norm(int n) {  // the 1-norm
  if (n == 0) return 0;
  Kokkos::View<double*> x("", n);
  Kokkos::parallel_for("", n, KOKKOS_LAMBDA(int i) { x(i) = 1; });
  CHECKED(Kokkos::parallel_for(n, KOKKOS_LAMBDA(int i) { x(i) *= 2; }));
  double sum = 0;
  Kokkos::parallel_reduce(n, KOKKOS_LAMBDA(int i, double& part) { part += x(i); }, sum);
  return sum;
}

struct Solver {
  void reset() { Kokkos::parallel_for("app::kept", 4, KOKKOS_LAMBDA(int){}); }
};

}  // namespace app

#endif
