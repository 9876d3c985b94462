#include <Kokkos_Core.hpp>

template <class... Arguments>
void forwards(Arguments... arguments) { Kokkos::parallel_for(arguments...); }
template <class Functor>
void drops(const char*, Functor functor) { Kokkos::parallel_for(4, functor); }  // finding: kokkos-missing-label

template <class T>
void dependent(T n) {
  forwards("a", n, [](int) {});
  forwards("", n, [](int) {});  // finding: kokkos-missing-label
}
void resolved() {
  forwards("a", 4, [](int) {});
  forwards(4, [](int) {});  // finding: kokkos-missing-label
  drops("a", [](int) {});
}
