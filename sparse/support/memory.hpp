#pragma once

// Labelled arrays, and copies of them that wait on one execution space instance only.

#include <ksparse/support/error.hpp>
#include <ksparse/support/kokkos.hpp>

#include <algorithm>
#include <string>
#include <vector>

namespace ksparse::detail {

template <class T, class Device>
using Array = Kokkos::View<T*, Device>;

template <class T, class Where>
using Borrowed = Kokkos::View<T*, Where, Kokkos::MemoryTraits<Kokkos::Unmanaged>>;

/// Asks the system to back a large host allocation with huge pages, which saves page faults and TLB misses.
void prefer_huge_pages(void* data, std::size_t bytes);

[[noreturn]] void out_of_memory(const char* label, double bytes, const char* memory_space);

/// An array on the device of `space`. It has no fill, which Kokkos 3.4 would run on the default instance.
template <class View, class Space>
View uninitialised(const char* label, const Space& space, std::int64_t count) {
  using Memory = typename View::memory_space;
  constexpr std::size_t size = sizeof(typename View::value_type);
  View view;
  try {
    view = View(Kokkos::view_alloc(space, Kokkos::WithoutInitializing, std::string(label)), count);
  } catch (const std::exception&) {
    out_of_memory(label, static_cast<double>(count) * size, Memory::name());
  }
  if constexpr (std::is_same_v<Memory, Kokkos::HostSpace>) prefer_huge_pages(view.data(), count * size);
  return view;
}

/// The same, with `spare` elements after its end that may be read.
template <class T, class Device>
Array<T, Device> with_spare(const char* label, const SpaceOf<Device>& space, std::int64_t count, int spare) {
  return {uninitialised<Array<T, Device>>(label, space, count + spare),
          std::pair<std::int64_t, std::int64_t>(0, count)};
}

/// Copies, and waits for `space`. On a CPU, Kokkos would launch a kernel under a name of its own.
template <class To, class From, class Space, class T>
void copy_and_wait(const Space& space, T* to, const T* from, std::int64_t count) {
  if constexpr (is_gpu<Space>) {
    if (count > 0) Kokkos::deep_copy(space, Borrowed<T, To>(to, count), Borrowed<const T, From>(from, count));
    space.fence();
  } else {
    space.fence();
    std::copy_n(from, count, to);
  }
}

/// Waits for `space`, and returns `count` elements of its memory.
template <class Device, class T>
std::vector<T> to_host(const SpaceOf<Device>& space, const T* data, std::int64_t count) {
  std::vector<T> host(count);
  copy_and_wait<Kokkos::HostSpace, Device>(space, host.data(), data, count);
  return host;
}

template <class Space, class T, class Device>
std::vector<T> to_host(const Space& space, const Array<T, Device>& array) {
  return to_host<Device>(space, array.data(), array.size());
}

template <class Device, class T>
void copy_to_device(const SpaceOf<Device>& space, T* data, const std::vector<T>& host) {
  copy_and_wait<Device, Kokkos::HostSpace>(space, data, host.data(), host.size());
}

template <class Device, class T>
Array<T, Device> to_device(const char* label, const SpaceOf<Device>& space, const std::vector<T>& host) {
  auto array = uninitialised<Array<T, Device>>(label, space, host.size());
  copy_to_device<Device>(space, array.data(), host);
  return array;
}

/// The array's data, or null if it is empty. Kernels take null for an optional array that is absent.
template <class View>
auto data_or_null(const View& view) -> decltype(view.data()) {
  return view.size() == 0 ? nullptr : view.data();
}

template <class... Views>
std::size_t bytes_of(const Views&... views) {
  return ((views.size() * sizeof(typename Views::value_type)) + ...);
}

/// Work memory that only grows, so that a repeated call allocates nothing.
template <class Device>
class Scratch {
 public:
  /// Room for `count` elements, with undefined contents.
  template <class T>
  T* reserve(const char* label, const SpaceOf<Device>& space, std::int64_t count) {
    if (count * sizeof(T) > bytes_.size()) {
      if (bytes_.size() > 0) space.fence();  // earlier work may still use the old room
      bytes_ = {};
      bytes_ = uninitialised<Array<char, Device>>(label, space, count * sizeof(T));
    }
    return reinterpret_cast<T*>(bytes_.data());
  }

  std::size_t bytes() const { return bytes_.size(); }

 private:
  Array<char, Device> bytes_;
};

}  // namespace ksparse::detail
