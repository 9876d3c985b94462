#pragma once

// The copy of a matrix's values into its stripes.

#include <ksparse/storage/distances.hpp>
#include <ksparse/storage/inspect.hpp>
#include <ksparse/storage/stripes.hpp>
#include <ksparse/support/sequence.hpp>

namespace ksparse::detail {

/// Copies values from CSR order, and takes their fingerprint on the way.
template <class Stored, class Value>
struct FillStripes {
  static constexpr int resident_warps = 48;

  StripeShape shape;
  const std::uint8_t* sources;
  Indices row_offsets;
  const Value* values;
  Stored* stored;
  Count* hash;
  int slices_in_item;  // which share one atomic addition

  template <class Lanes>
  KOKKOS_FORCEINLINE_FUNCTION void operator()(const Lanes& lanes, std::int64_t item) const {
    const Value* const given = values;  // in registers, whatever the stores may alias
    const auto begin_of = [&](std::int64_t row) {
      return row_offsets[lesser<std::int64_t>(row, shape.rows)];
    };
    const bool is_joined = shape.side_stride < shape.slice_stride;  // whether the sides follow each other
    PerLane<Lanes, Count> hashes{};
    for (auto slice = item * slices_in_item;
         slice < lesser<std::int64_t>((item + 1) * slices_in_item, shape.slices()); ++slice) {
      PerLane<Lanes, std::int64_t> begins;
      lanes.each(lane_count, [&](int lane) { begins[lane] = begin_of(slice * lane_count + lane); });
      lanes.add_range(begin_of(slice * lane_count), begin_of((slice + 1) * lane_count), hashes,
                      [&](std::int64_t k) { return hash_of(read_only(given + k), k); });
      for (int side = 0; side < (is_joined ? 1 : 2); ++side) {
        const std::int64_t first = slice * shape.slice_stride + side * shape.side_stride;
        lanes.across(shape.width * (is_joined ? 2 : 1), begins,
                     [given, places = sources + first, own = stored + first](int slot, std::int64_t begin) {
                       const int place = read_only(places + slot);
                       own[slot] = place == no_source ? padding<Stored>()
                                                      : as_entry<Stored>(read_only(given + begin + place));
                     });
      }
    }
    const Count total = lanes.sum(hashes);
    if (lanes.leads()) add_to(*hash, total);
  }
};

#ifdef KOKKOS_ENABLE_CUDA
/// The same by a whole block for each slice, through shared memory. The L1 cache cannot hold a slice of long
/// rows for every warp.
template <int LongestRow, class Stored, class Value>
struct FillStripesByBlock : FillStripes<Stored, Value> {
  static constexpr int resident_warps = 32;
  static constexpr int threads = warps_per_block * lane_count;
  static constexpr int batch = 8;

  /// Hands each load(k) of [0, count) to use(k, loaded), with a batch of them in flight in each thread.
  template <class Load, class Use>
  static __device__ __forceinline__ void share(int count, Load load, Use use) {
#pragma unroll 1
    for (int start = threadIdx.x; start < count; start += batch * threads) {
      decltype(load(0)) loaded[batch] = {};
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (start + k * threads < count) loaded[k] = load(start + k * threads);
      }
#pragma unroll
      for (int k = 0; k < batch; ++k) {
        if (start + k * threads < count) use(start + k * threads, loaded[k]);
      }
    }
    __syncthreads();
  }

  __device__ __forceinline__ void operator()(const WarpLanes& lanes, std::int64_t item) const {
    __shared__ Stored entries[LongestRow * lane_count];
    const StripeShape& shape = this->shape;
    const auto begin_of = [&](std::int64_t row) {
      return this->row_offsets[lesser<std::int64_t>(row, shape.rows)];
    };
    const std::int64_t first = item / warps_per_block * this->slices_in_item;
    Count hash = 0;
    for (auto slice = first; slice < lesser<std::int64_t>(first + this->slices_in_item, shape.slices());
         ++slice) {
      const std::int64_t begin = begin_of(slice * lane_count);
      const Stored* row = entries + (begin_of(slice * lane_count + lanes.lane) - begin);
      share(
          static_cast<int>(begin_of((slice + 1) * lane_count) - begin),
          [given = this->values + begin](int k) { return read_only(given + k); },
          [&](int k, Value value) {
            hash += hash_of(value, begin + k);
            entries[k] = as_entry<Stored>(value);
          });
      share(
          static_cast<int>(shape.slice_stride),
          [places = this->sources + slice * shape.slice_stride](int slot) {
            return +read_only(places + slot);
          },
          [row, own = this->stored + slice * shape.slice_stride](int slot, int place) {
            own[slot] = place == no_source ? padding<Stored>() : row[place];
          });
    }
    add_to(*this->hash, hash);
  }
};
#endif

/// Returns what hash_values would.
template <class Stored, class Device, class Value>
Count fill_stripes(const SpaceOf<Device>& space, const StripeMatrix<Stored, Device>& matrix,
                   Indices row_offsets, const Value* values, const Array<Count, Device>& tally) {
  const StripeShape& shape = matrix.pattern.shape;
  const auto launch = [&](auto kernel, int warps) {
    kernel.slices_in_item *= warps;
    copy_to_device<Device>(space, tally.data(), std::vector<Count>{0});
    launch_on_lanes("KokkosSparse::stripes::copy_values", space,
                    divide_up(shape.slices(), kernel.slices_in_item) * warps, kernel,
                    {static_cast<double>(matrix.values.size() * (sizeof(Stored) + sizeof(Value) + 1)), 0});
    return to_host(space, tally)[0];
  };
  const FillStripes<Stored, Value> fill{shape,
                                        matrix.pattern.sources.data(),
                                        row_offsets,
                                        values,
                                        matrix.values.data(),
                                        tally.data(),
                                        shape.slices() / (is_gpu<Device> ? 65536 : 1024) + 1};
#ifdef KOKKOS_ENABLE_CUDA
  if constexpr (is_gpu<Device> && !is_complex<Stored>) {
    const int longest = matrix.pattern.longest_row;
    if (longest > 32) return launch(FillStripesByBlock<most_diagonals, Stored, Value>{fill}, warps_per_block);
    if (longest > 12) return launch(FillStripesByBlock<32, Stored, Value>{fill}, warps_per_block);
  }
#endif
  return launch(fill, 1);
}

}  // namespace ksparse::detail
