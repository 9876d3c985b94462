#pragma once

// Lanes as plain loops of one thread. This is the interface that the other back ends' lanes have too.

#include <ksparse/backend/backend.hpp>

namespace ksparse::detail {

inline constexpr int lane_count = 32;

struct SerialLanes {
  static constexpr bool is_warp = false;

  /// One value for each lane.
  template <class T>
  struct Values {
    T lane[lane_count];
    KOKKOS_FORCEINLINE_FUNCTION T& operator[](int index) { return lane[index]; }
  };

  /// Runs `visit(lane)` on the first `count` lanes, which must not depend on each other.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each(int count, Visit visit) const {
    for (int lane = 0; lane < count; ++lane) visit(lane);
  }

  /// Like each, for work that does not suit SIMD.
  template <class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void each_scalar(int count, Visit visit) const {
    each(count, visit);
  }

  /// Adds term(k) over [begin, end) to some lanes' sums. For integers, whose order does not matter.
  template <class Sums, class Term>
  KOKKOS_FORCEINLINE_FUNCTION void add_range(std::int64_t begin, std::int64_t end, Sums& sums,
                                             Term term) const {
    decltype(term(0)) sum = 0;
    for (std::int64_t k = begin; k < end; ++k) sum += term(k);
    sums[0] += sum;
  }

  /// Calls visit(step * 32 + lane, own[lane]) on every lane of some steps, in an order that suits a copy
  /// between rows and steps.
  template <class Own, class Visit>
  KOKKOS_FORCEINLINE_FUNCTION void across(int steps, Own& own, Visit visit) const {
    for (int slot = 0; slot < steps * lane_count; slot += lane_count) {
      for (int lane = 0; lane < lane_count; ++lane) visit(slot + lane, own[lane]);
    }
  }

  /// The sum over all lanes, in a fixed order. It overwrites `values`.
  template <class Own>
  KOKKOS_FORCEINLINE_FUNCTION auto sum(Own& values) const {
    for (int lane = 0; lane < 16; ++lane) values[lane] += values[lane + 16];
    for (int lane = 0; lane < 8; ++lane) values[lane] += values[lane + 8];
    for (int lane = 0; lane < 4; ++lane) values[lane] += values[lane + 4];
    return (values[0] + values[2]) + (values[1] + values[3]);
  }

  /// One lane's value, for all lanes.
  template <class Own>
  KOKKOS_FORCEINLINE_FUNCTION auto read(Own& values, int lane) const {
    return values[lane];
  }

  /// True for one lane, which writes what the lanes have in common.
  KOKKOS_FORCEINLINE_FUNCTION bool leads() const { return true; }

  /// Makes each lane's writes visible to the others.
  KOKKOS_FORCEINLINE_FUNCTION void sync() const {}

  /// A kernel of a Sequence calls this before it touches anything that earlier kernels read or write.
  KOKKOS_FORCEINLINE_FUNCTION void await_previous_kernel() const {}
};

}  // namespace ksparse::detail
