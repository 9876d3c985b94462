// No configuration. A public header, so that a wrapper which were asked for a region would show.
#include <Kokkos_Core.hpp>
#include <string>

template <class F> void loop(int n, const F& f, const char* name = "") { Kokkos::parallel_for(name, n, f); }
template <class F> void each(const std::string& name, int n, const F& f) { Kokkos::parallel_for(name, n, f); }
template <class F> void each(int n, const F& f) { each("anonymous", n, f); }
template <class F> void outer(std::string name, F&& f) { each(std::move(name), 4, std::forward<F>(f)); }
template <class F> void shared(const F& f, const std::string& name = "kernel") { loop(4, f, name.c_str()); }
template <class F> void grid(int n, const F& f) {
  Kokkos::parallel_for("grid", n * n, KOKKOS_LAMBDA(int k) { f(k / n, k % n); });
}
template <class F> void repaired(std::string name, const F& f) {
  if (name.empty()) name = "repaired";
  Kokkos::parallel_for(name, 4, f);
}
template <class F> void prefixed(const std::string& name, const F& f) { Kokkos::parallel_for("app::" + name, 4, f); }
template <class... A> void pass(A&&... a) { Kokkos::parallel_for(std::forward<A>(a)...); }
inline void clear(const char* name = "clear") { Kokkos::parallel_for(name, 4, KOKKOS_LAMBDA(int) {}); }

template <class Space, class Domain, class F>
void sweep(const std::string& label, const Space&, const Domain& domain, F f) { each(label, domain, f); }
template <class Domain, class F>
void sweep(const std::string& label, const Domain& domain, F f) { sweep(label, 0, domain, f); }
template <class ExecSpace, class Domain, class F, class = typename ExecSpace::execution_space>
void sweep(const ExecSpace& space, const Domain& domain, F f) { sweep("default", space, domain, f); }

template <class View> void scale(View x) {  // finding: kokkos-missing-region
  Kokkos::parallel_for("scale", 4, KOKKOS_LAMBDA(int i) { x(i) *= 2; });
}

namespace detail {
inline void run() {
  loop(4, KOKKOS_LAMBDA(int) {});  // finding: kokkos-missing-label
  loop(4, KOKKOS_LAMBDA(int) {}, "run::a");
  each("", 4, KOKKOS_LAMBDA(int) {});  // finding: kokkos-missing-label
  each("run::b", 4, KOKKOS_LAMBDA(int) {});
  each(4, KOKKOS_LAMBDA(int) {});  // finding: kokkos-missing-label
  outer("", KOKKOS_LAMBDA(int) {});  // finding: kokkos-missing-label
  shared(KOKKOS_LAMBDA(int) {});  // finding: kokkos-missing-label
  pass("", 4, KOKKOS_LAMBDA(int) {});  // finding: kokkos-missing-label
  grid(4, KOKKOS_LAMBDA(int, int) {});
  repaired("", KOKKOS_LAMBDA(int) {});
  prefixed("", KOKKOS_LAMBDA(int) {});
  clear();
  const auto local = [](const char* name) { Kokkos::parallel_for(name, 4, KOKKOS_LAMBDA(int) {}); };
  local("");  // finding: kokkos-missing-label
}

template <class ExecSpace, class Domain>
void never_instantiated(ExecSpace space, Domain domain) {
  loop(domain, KOKKOS_LAMBDA(int) {});  // finding: kokkos-missing-label
  sweep(space, domain, KOKKOS_LAMBDA(int) {});  // finding: kokkos-missing-label
  sweep("a", domain, KOKKOS_LAMBDA(int) {});
}
}  // namespace detail
