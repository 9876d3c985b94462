#pragma once

// PETSc's host arrays as Views that the default execution space can reach: the arrays themselves on a CPU,
// and copies on a GPU.

#include <ksparse/support/memory.hpp>

namespace ksparse::petsc {

using Space = Kokkos::DefaultExecutionSpace;

template <class T>
class Mirror {
  static constexpr bool copies = !Kokkos::SpaceAccessibility<Space, Kokkos::HostSpace>::accessible;
  template <class U>
  using OnDevice = detail::Borrowed<U, DefaultDevice>;
  template <class U>
  using OnHost = detail::Borrowed<U, Kokkos::HostSpace>;

 public:
  /// Stands for `host`, with undefined contents. It holds until the next call of `room` or `read`.
  template <class U>
  OnDevice<U> room(U* host, std::int64_t count) {
    if constexpr (copies) {
      return OnDevice<U>(copy_.template reserve<T>("KokkosSparse::petsc::mirror", Space(), count), count);
    } else {
      return OnDevice<U>(host, count);
    }
  }

  /// The same, with the contents of `host`.
  template <class U>
  OnDevice<U> read(U* host, std::int64_t count) {
    const OnDevice<U> view = room(host, count);
    if (copies && count > 0) {
      Kokkos::deep_copy(Space(), OnDevice<T>(const_cast<T*>(view.data()), count), OnHost<U>(host, count));
    }
    return view;
  }

  /// Waits for the kernels, and leaves what they wrote to `view` in `host`.
  static void write(const OnDevice<T>& view, T* host) {
    if (copies && view.size() > 0) Kokkos::deep_copy(Space(), OnHost<T>(host, view.size()), view);
    Space().fence();
  }

 private:
  detail::Scratch<DefaultDevice> copy_;
};

}  // namespace ksparse::petsc
