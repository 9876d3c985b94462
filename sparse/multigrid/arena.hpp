#pragma once

// Arrays cut from a few large allocations. A GPU takes longer to allocate than to run most kernels of a
// set-up, and a CPU saves page faults when it uses the same memory again.

#include <ksparse/support/launch.hpp>
#include <ksparse/support/memory.hpp>

#include <numeric>
#include <utility>

namespace ksparse::detail {

enum class Lifetime { hierarchy, set_up };

template <class Device>
class Arena {
 public:
  using Mark = std::vector<std::size_t>;

  /// It allocates at least `slab_bytes` at a time.
  Arena(Lifetime lifetime, std::size_t slab_bytes) : lifetime_(lifetime), slab_bytes_(slab_bytes) {}

  /// Room for `count` elements, with undefined contents. A further 128 bytes may be read.
  template <class T>
  T* take(const SpaceOf<Device>& space, std::int64_t count) {
    return reinterpret_cast<T*>(take_bytes(space, divide_up(count * sizeof(T), line_bytes) * line_bytes));
  }

  /// What is taken after mark() can be given back with rewind(). Only later work on the same execution space
  /// instance may use that room.
  Mark mark() const { return used_; }
  void rewind(Mark mark) {
    used_ = std::move(mark);
    used_.resize(slabs_.size());
  }

  /// Frees the allocations from which nothing is taken. Waits for `space`.
  void trim(const SpaceOf<Device>& space) {
    space.fence();
    for (std::size_t k = 0; k < slabs_.size(); ++k) {
      if (used_[k] == 0) slabs_[k] = {};
    }
  }

  std::size_t bytes() const {
    std::size_t total = 0;
    for (const auto& slab : slabs_) total += slab.size();
    return total;
  }
  std::size_t bytes_taken() const { return std::accumulate(used_.begin(), used_.end(), std::size_t{0}); }

 private:
  static constexpr std::int64_t line_bytes = 128;

  char* take_bytes(const SpaceOf<Device>& space, std::size_t count) {
    std::size_t k = 0;
    while (k < slabs_.size() && used_[k] + count + line_bytes > slabs_[k].size()) ++k;
    if (k == slabs_.size()) {
      slabs_.push_back(uninitialised<Array<char, Device>>(lifetime_ == Lifetime::hierarchy
                                                              ? "KokkosSparse::multigrid::hierarchy"
                                                              : "KokkosSparse::multigrid::work",
                                                          space, greater(count, slab_bytes_) + line_bytes));
      used_.push_back(0);
    }
    return slabs_[k].data() + std::exchange(used_[k], used_[k] + count);
  }

  Lifetime lifetime_;
  std::size_t slab_bytes_;
  std::vector<Array<char, Device>> slabs_;
  std::vector<std::size_t> used_;
};

/// Gives back what is taken from an arena within a scope.
template <class Device>
class ArenaScope {
 public:
  explicit ArenaScope(Arena<Device>& arena) : arena_(arena), mark_(arena.mark()) {}
  ~ArenaScope() { arena_.rewind(std::move(mark_)); }
  ArenaScope(const ArenaScope&) = delete;
  ArenaScope& operator=(const ArenaScope&) = delete;

 private:
  Arena<Device>& arena_;
  typename Arena<Device>::Mark mark_;
};

/// The execution space and the temporary memory of one set-up.
template <class Device>
struct Workspace {
  Workspace(const SpaceOf<Device>& instance, std::size_t slab_bytes)
      : space(instance), arena(Lifetime::set_up, slab_bytes) {}
  ~Workspace() { space.fence(); }
  Workspace(const Workspace&) = delete;
  Workspace& operator=(const Workspace&) = delete;

  template <class T>
  T* take(std::int64_t count) {
    return arena.template take<T>(space, count);
  }

  template <class T>
  T* upload(const std::vector<T>& host) {
    T* data = take<T>(host.size());
    copy_to_device<Device>(space, data, host);
    return data;
  }

  const SpaceOf<Device>& space;
  Arena<Device> arena;
};

}  // namespace ksparse::detail
