#include <Kokkos_Core.hpp>

struct Fill { void operator()(int) const {} };
struct Scan { void operator()(int, int&, bool) const {} };

void resolved(const std::string& label) {
  int total = 0;
  Kokkos::parallel_for(4, Fill(), "a");
  Kokkos::parallel_for(4, Fill(), "");  // finding: kokkos-missing-label
  Kokkos::parallel_scan(4, Scan(), label);
  Kokkos::parallel_scan(4, Scan(), total, "a");
  Kokkos::parallel_scan(4, Scan(), total);  // finding: kokkos-missing-label
}

template <class Functor, class Name, class Total>
void dependent(Functor functor, const Name& name, Total& total) {
  Kokkos::parallel_for(4, functor, name);
  Kokkos::parallel_scan(4, functor, name);
  Kokkos::parallel_scan(4, functor, total, name);
  Kokkos::parallel_scan(4, functor, total);  // finding: kokkos-missing-label
  Kokkos::parallel_scan(4, functor, Functor::last());  // undecided: kokkos-missing-label
}
