#include <Kokkos_Core.hpp>
#include <Kokkos_DualView.hpp>

using Vector = Kokkos::View<double*>;

template <class View>
View make(int n, const std::string& label = "") {
  return View(Kokkos::view_alloc(Kokkos::WithoutInitializing, label), n);
}

struct Holder {
  explicit Holder(int n) : member("", n) {}  // finding: kokkos-unlabelled-view
  Vector member;
  Vector defaulted{"", 4};  // finding: kokkos-unlabelled-view
};

void views(int n, double* data) {
  Vector a("", n);  // finding: kokkos-unlabelled-view
  a = Vector(Kokkos::ViewAllocateWithoutInitializing(""), n);  // finding: kokkos-unlabelled-view
  Vector b(Kokkos::view_alloc(Kokkos::WithoutInitializing), n);  // finding: kokkos-unlabelled-view
  Kokkos::DualView<int*> c("", n);  // finding: kokkos-unlabelled-view
  make<Vector>(n);  // finding: kokkos-unlabelled-view
  make<Vector>(n, "x");
  Vector named("x", n);
  Vector allocated(Kokkos::view_alloc("x"), n);
  Vector inherited(Kokkos::view_alloc(Kokkos::WithoutInitializing, named.label()), n);
  Vector empty;
  Vector copy = named;
  Vector wrapped(data, n);
  Vector part(named, Kokkos::make_pair(0, 1));
}

template <class T, class Handle>
void never_instantiated(int n, T* data) {
  Kokkos::View<T*> a("", n);  // finding: kokkos-unlabelled-view
  typename Handle::work b(Kokkos::view_alloc(Kokkos::WithoutInitializing, ""), n);  // finding: kokkos-unlabelled-view
  Kokkos::View<T*> named(Handle::name(), n);
  Kokkos::View<T*> wrapped(data, n);
  std::pair<std::string, T> no_view("", n);
}
