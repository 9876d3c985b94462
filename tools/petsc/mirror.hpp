#pragma once

// PETSc's arrays where kernels can reach them. Only a host array that a GPU needs is copied.

#include "device.hpp"

#include <ksparse/support/memory.hpp>

namespace ksparse::petsc {

/// One of PETSc's arrays.
template <class T>
struct Span {
  T* data = nullptr;
  std::int64_t count = 0;
  bool is_on_gpu = false;
};

template <class T>
class Mirror {
  template <class U>
  using OnDevice = detail::Borrowed<U, DefaultDevice>;
  template <class U>
  using OnHost = detail::Borrowed<U, Kokkos::HostSpace>;

 public:
  /// Stands for `array`, with undefined contents. It holds until the next call of `room` or `read`.
  template <class U>
  U* room(const Span<U>& array) {
    return is_copied(array) ? copy_.template reserve<T>("KokkosSparse::petsc::mirror", Space(), array.count)
                            : array.data;
  }

  /// The same, with the contents of `array`. Does not wait for the copy.
  template <class U>
  U* read(const Span<U>& array) {
    U* reached = room(array);
    if (is_copied(array)) {
      Kokkos::deep_copy(Space(), OnDevice<T>(const_cast<T*>(reached), array.count),
                        OnHost<U>(array.data, array.count));
    }
    return reached;
  }

  /// Passes on to `array` what kernels wrote in its place. Does not wait for the copy.
  static void write(const T* reached, const Span<T>& array) {
    if (is_copied(array))
      Kokkos::deep_copy(Space(), OnHost<T>(array.data, array.count), OnDevice<const T>(reached, array.count));
  }

 private:
  template <class U>
  static bool is_copied(const Span<U>& array) {
    return detail::is_gpu<Space> && !array.is_on_gpu && array.count > 0;
  }

  detail::Scratch<DefaultDevice> copy_;
};

}  // namespace ksparse::petsc
