#pragma once

// Small pieces of memory, in plain Kokkos. The host back end uses them too.

#include <ksparse/support/memory.hpp>

#include <memory>

namespace ksparse::detail {

/// Work memory for one call. It may be dropped as soon as the kernels that use it have been launched on
/// `space`.
template <class T, class Space>
class PlainTemporary {
 public:
  PlainTemporary(const Space& space, std::int64_t count) {
    if constexpr (is_gpu<Space>) {
      if (count > 0) view_ = uninitialised<decltype(view_)>("KokkosSparse::support::temporary", space, count);
    } else {
      host_.reset(new T[count]);  // a CPU's launches return when they are done
    }
  }
  T* data() const { return is_gpu<Space> ? view_.data() : host_.get(); }

 private:
  Array<T, Space> view_;  // Kokkos waits for the device before it frees one
  std::unique_ptr<T[]> host_;
};

/// A few numbers that kernels write and the host reads.
template <class T, class Space>
class PlainMailbox {
 public:
  explicit PlainMailbox(const Space& space)
      : bytes_(uninitialised<decltype(bytes_)>("KokkosSparse::support::mailbox", space, sizeof(T))) {}

  T* data() { return reinterpret_cast<T*>(bytes_.data()); }
  /// Marks the kernels launched so far as those whose numbers `collect` returns.
  void post(const Space& space) { posted_ = to_host<Space>(space, data(), 1)[0]; }
  T collect() const { return posted_; }

 private:
  Array<char, Space> bytes_;
  T posted_{};
};

}  // namespace ksparse::detail
