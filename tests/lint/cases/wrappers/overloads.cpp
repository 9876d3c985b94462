// One name, with the label in different places. The configuration says that it is third.
#include <Kokkos_Core.hpp>

template <class F> void loop(int n, const F& f, const char* name) { Kokkos::parallel_for(name, n, f); }
template <class F> void loop(const char* name, int n, const F& f) { loop(n, f, name); }
template <class F> void loop(int n, const F& f) { for (int i = 0; i < n; ++i) f(i); }

void run() {
  loop(4, KOKKOS_LAMBDA(int) {}, "run::last");
  loop("run::first", 4, KOKKOS_LAMBDA(int) {});
  loop("", 4, KOKKOS_LAMBDA(int) {});  // finding: kokkos-missing-label
  loop(4, [](int) {});
}

// Its initialiser is a list in parentheses, with a temporary, and has no type.
struct Size { ~Size(); int get() const; };
template <class T> void made(T body) { T copy(Size().get()); loop("run::made", 4, copy); body(); }
