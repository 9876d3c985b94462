#include <Kokkos_Core.hpp>
#include <cstdlib>

using Kokkos::Profiling::popRegion;
using Kokkos::Profiling::pushRegion;
void work();

void returns_early(int n) {
  pushRegion("a");
  if (n == 0) return;  // finding: kokkos-unbalanced-region
  popRegion();
}
template <class T>
void throws(T n) {
  Kokkos::Tools::pushRegion(T::name);
  if (n < 0) throw n;  // finding: kokkos-unbalanced-region
  Kokkos::Tools::popRegion();
}
void never_pops() {
  pushRegion("a");
}  // finding: kokkos-unbalanced-region
void pops_twice(bool again) {
  pushRegion("a");
  if (again) popRegion();
  popRegion();  // finding: kokkos-unbalanced-region
}
void continues(int n) {
  for (int i = 0; i < n; ++i) {
    pushRegion("a");
    if (i == 2) continue;
    popRegion();
  }
}  // finding: kokkos-unbalanced-region

#define DEFINE_LEAK(T)                                      \
  void leak(T n) {                                          \
    pushRegion("a");                                        \
    if (n == 0) return; /* finding: kokkos-unbalanced-region */ \
    popRegion();                                            \
  }
DEFINE_LEAK(int)
DEFINE_LEAK(long)

void siblings(int kind) {
  if (kind == 0) pushRegion("a"); else pushRegion("b");
  popRegion();
  switch (kind) {
    case 0: pushRegion("a"); break;
    case 1:
    default: pushRegion("b");
  }
  popRegion();
}
void same_condition(bool timed, int n) {
  if (timed) pushRegion("a");
  bool pushed = false;
  if (n > 3) {
    pushRegion("b");
    pushed = true;
  }
  work();
  if (pushed) popRegion();
  if (!timed) return;
  popRegion();
}
void same_compound_condition(bool timed, int n) {
  if (timed && n > 3) pushRegion("a");
  work();
  if (timed && n > 3) popRegion();
}
enum class Method { sparse, dense };
enum class Order { rows, columns, tiles };
void every_value(Method method, Order order) {
  if (method == Method::sparse) pushRegion("a"); else if (method == Method::dense) pushRegion("b");
  popRegion();
  if (order == Order::rows) pushRegion("a"); else if (order == Order::columns) pushRegion("b");
  popRegion();  // finding: kokkos-unbalanced-region
}
void opposite_conditions(int rank) {
  if (rank == 0) pushRegion("a");
  if (rank != 0) return;
  popRegion();
}
void every_exit(int n) {
  do { pushRegion("a"); } while (false);
  if (n < 0) std::abort();
  if (n == 1) Kokkos::abort("a");
  auto inner = [n] { return n; };
  try {
    if (inner() == 2) throw n;
    work();
  } catch (...) {
    popRegion();
    throw;
  }
  if (n == 3) goto done;
  while (true) {
    if (++n > 9) break;
  }
done:
  popRegion();
}

struct OwnGuard {
  explicit OwnGuard(const char* name) { pushRegion(name); }
  ~OwnGuard() { popRegion(); }
};
void discards_own_guard() { OwnGuard("a"); }  // finding: kokkos-unbalanced-region

namespace helpers {
void begin(const std::string& name) { pushRegion(name); }
void end() { popRegion(); }
}  // namespace helpers
void through_helpers(int n) {
  helpers::begin("a");
  if (n == 0) return;  // finding: kokkos-unbalanced-region
  helpers::end();
}

void called_by_kernel() { const OwnGuard guard("a"); }  // finding: kokkos-unbalanced-region
struct Functor {
  void operator()(int) const { called_by_kernel(); }
};
void kernels() {
  Kokkos::parallel_for("a", 4, Functor());
  Kokkos::parallel_for("a", 4, [](int) {
    pushRegion("a");  // finding: kokkos-unbalanced-region
    popRegion();
  });
}
