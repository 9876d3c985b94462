#pragma once

// Work is dealt to 32 lanes at a time: a warp on CUDA, and loops of one thread elsewhere. A lane kernel is
// written once, against the interface of SerialLanes.

#include <ksparse/backend/cuda/lanes.hpp>
#include <ksparse/backend/host/lanes.hpp>

namespace ksparse::detail {

template <class Lanes, class T>
using PerLane = typename Lanes::template Values<T>;

/// Two lane kernels in one launch of twice the items, so that they share what they load for an item.
template <class Kernel>
struct Alternating {
  static constexpr int resident_warps = 48;
  Kernel kernels[2];

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    kernels[item & 1](lanes, item >> 1);
  }
};

/// The sum over the first `count` lanes. It overwrites `values`.
template <class Lanes, class Values>
KOKKOS_FORCEINLINE_FUNCTION auto sum_of_first(const Lanes& lanes, int count, Values& values) {
  if (count < lane_count) {
    lanes.each_scalar(lane_count, [&](int lane) {
      if (lane >= count) values[lane] = {};
    });
  }
  return lanes.sum(values);
}

/// The sum of term(k) over [begin, end), shared among the lanes in a fixed way.
template <class T, class Lanes, class Term>
KOKKOS_FORCEINLINE_FUNCTION T sum_over(const Lanes& lanes, std::int64_t begin, std::int64_t end, Term term) {
  PerLane<Lanes, T> sums;
  lanes.each(lane_count, [&](int lane) { sums[lane] = T(); });
  KSPARSE_UNROLL_BY_8
  for (; begin + lane_count <= end; begin += lane_count) {
    lanes.each(lane_count, [&](int lane) { sums[lane] += term(begin + lane); });
  }
  lanes.each(static_cast<int>(end - begin), [&](int lane) { sums[lane] += term(begin + lane); });
  return lanes.sum(sums);
}

}  // namespace ksparse::detail
