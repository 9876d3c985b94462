#pragma once

// Copies of vectors between the caller's order and layout and the library's.

#include <ksparse/backend/lanes.hpp>
#include <ksparse/support/pattern.hpp>
#include <ksparse/support/vectors.hpp>

#include <algorithm>

namespace ksparse::detail {

enum class Arrival { copied, conjugated, added };

/// to(to_rows[k]) = from(from_rows[k]) for k in [0, count). A null map is the identity.
template <class Scalar>
struct Transfer {
  Vectors<const Scalar> from;
  const int* from_rows;
  Vectors<Scalar> to;
  const int* to_rows;
  std::int64_t count;
  Arrival arrival = Arrival::copied;

  static constexpr int batch = 4;  // loads in flight for each lane of a warp
  static constexpr int warp_rows = batch * lane_count;
  static constexpr int thread_rows = HostConstants::rows_per_sum;

  template <class Sequence>
  void launch(Sequence& sequence) const {
    constexpr bool on_host = std::is_same_v<typename Sequence::Lanes, SimdLanes>;
    sequence.launch(divide_up(count, on_host                    ? thread_rows
                                     : Sequence::Lanes::is_warp ? warp_rows
                                                                : 1),
                    *this);
  }

  Work work() const {
    const double vectors =
        static_cast<double>(to.count * sizeof(Scalar)) * (arrival == Arrival::added ? 3 : 2);
    return {static_cast<double>(count) * (vectors + (from_rows != to_rows ? sizeof(int) : 0)), 0};
  }

  KOKKOS_FORCEINLINE_FUNCTION void arrive(Scalar& target, const Scalar& value) const {
    target = arrival == Arrival::added        ? target + value
             : arrival == Arrival::conjugated ? conjugate(value)
                                              : value;
  }

  KOKKOS_FORCEINLINE_FUNCTION void operator()(const SerialLanes&, std::int64_t k) const {
    for (std::int64_t j = 0; j < to.count; ++j)
      arrive(to(mapped(to_rows, k), j), from(mapped(from_rows, k), j));
  }

  void operator()(const SimdLanes&, std::int64_t item) const {
    const Transfer own = *this;  // in registers, whatever the stores may alias
    const std::int64_t begin = item * thread_rows;
    const std::int64_t end = lesser(count, begin + thread_rows);
    const bool plain = arrival == Arrival::copied && from.row_stride == 1 && to.row_stride == 1;
    for (std::int64_t j = 0; j < own.to.count; ++j) {
      const Scalar* source = own.from.column(j);
      Scalar* target = own.to.column(j);
      if (plain && own.from_rows == nullptr && own.to_rows == nullptr) {
        std::copy(source + begin, source + end, target + begin);
      } else if (plain && own.from_rows == nullptr) {
        for (std::int64_t k = begin; k < end; ++k) target[own.to_rows[k]] = source[k];
      } else if (plain && own.to_rows == nullptr) {
        for (std::int64_t k = begin; k < end; ++k) target[k] = source[own.from_rows[k]];
      } else {
        for (std::int64_t k = begin; k < end; ++k) {
          own.arrive(own.to(mapped(own.to_rows, k), j), own.from(mapped(own.from_rows, k), j));
        }
      }
    }
  }

#ifdef KSPARSE_CUDA
  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    int sources[batch];
    int targets[batch];
#pragma unroll
    for (int k = 0; k < batch; ++k) {
      const std::int64_t index = item * warp_rows + k * lane_count + lanes.lane;
      sources[k] = index < count ? mapped(from_rows, index) : -1;
      targets[k] = index < count ? mapped(to_rows, index) : -1;
    }
    lanes.await_previous_kernel();
    for (std::int64_t j = 0; j < to.count; ++j) {
      Scalar values[batch];
#pragma unroll
      for (int k = 0; k < batch; ++k) values[k] = sources[k] >= 0 ? from(sources[k], j) : Scalar();
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (targets[k] >= 0) arrive(to(targets[k], j), values[k]);
      }
    }
  }
#endif
};

/// Adds a transfer to a call's steps.
template <class Steps, class Scalar>
void transfer(const std::string& label, Steps& steps, const Transfer<Scalar>& copy) {
  steps.run(label, copy.work(), [&](auto& sequence) { copy.launch(sequence); });
}

}  // namespace ksparse::detail
