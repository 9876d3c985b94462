#pragma once

// The one inner loop of the library: sums[w][lane] = sum over k of a(lane, k) x_w(column(lane, k)), for the
// rows of a slice and `Width` vectors. This file has the CPU's form, and row_sums_cuda.hpp the GPU's.

#include <ksparse/storage/sliced_matrix.hpp>

namespace ksparse::detail {

/// The vectors that a sliced matrix multiplies. Their elements are contiguous.
template <class Scalar>
struct Operand {
  const Scalar* data;  // null for zero vectors
  std::int64_t stride;
  std::int64_t count;
  Scalar* segment_sums;  // of the long rows: [segment * count + vector]

  /// Past the last vector this gives the last again, so that a loop over Width needs no test.
  KOKKOS_FORCEINLINE_FUNCTION const Scalar* vector(std::int64_t index) const {
    return data + lesser(index, count - 1) * stride;
  }
};

/// How far ahead of its loads a thread asks for the matrix. Hardware prefetch alone stops at each page.
inline constexpr int prefetch_bytes = 2048;

KOKKOS_FORCEINLINE_FUNCTION void prefetch_ahead([[maybe_unused]] const void* address,
                                                [[maybe_unused]] int bytes) {
#ifndef __CUDA_ARCH__
  for (int at = 0; at < bytes; at += 64)
    __builtin_prefetch(static_cast<const char*>(address) + prefetch_bytes + at);
#endif
}

template <class Stored, class Scalar>
KOKKOS_INLINE_FUNCTION void shared_row_sums(const Step* steps, int width, const Stored* values,
                                            const Scalar* x, SimdLanes::Values<Scalar>& result) {
  Scalar sums[lane_count] = {};
  for (int k = 0; k < width; ++k, values += lane_count) {
    prefetch_ahead(values, lane_count * sizeof(Stored));
    const Scalar* own = x + steps[k].offset;
    const std::uint64_t mask = steps[k].mask;
    if (mask == 0xffffffffU) {
      for (int lane = 0; lane < lane_count; ++lane) sums[lane] += convert<Scalar>(values[lane]) * own[lane];
    } else {
      for (int lane = 0; lane < lane_count; ++lane) {
        const Scalar loaded = own[lane];
        sums[lane] += convert<Scalar>(values[lane]) * (((mask >> lane) & 1U) != 0 ? loaded : Scalar());
      }
    }
  }
  for (int lane = 0; lane < lane_count; ++lane) result[lane] = sums[lane];
}

template <int Width, class Column, class Stored, class Scalar>
KOKKOS_INLINE_FUNCTION void listed_row_sums(const SlicedValues<Stored>& a, const Slice& slice,
                                            const Operand<Scalar>& x, std::int64_t first_vector,
                                            SimdLanes::Values<Scalar> (&sums)[Width]) {
  const Stored* values = a.values + slice.slot;
  const Column* columns = a.template columns<Column>(slice);
  const std::uint8_t* lengths = a.lengths(slice);
  const Scalar* vectors[Width];
  for (int w = 0; w < Width; ++w) vectors[w] = x.vector(first_vector + w) + slice.base;
  for (int lane = 0; lane < slice.lanes; ++lane) {
    const int length = lengths[lane];
    prefetch_ahead(values, 192);
    prefetch_ahead(columns, 64);
    Scalar sum[Width] = {};
    for (int k = 0; k < length; ++k) {
      for (int w = 0; w < Width; ++w) sum[w] += convert<Scalar>(values[k]) * vectors[w][columns[k]];
    }
    for (int w = 0; w < Width; ++w) sums[w][lane] = sum[w];
    values += length;
    columns += length;
  }
}

template <int Width, class Stored, class Scalar>
KOKKOS_FORCEINLINE_FUNCTION void row_sums(const SimdLanes&, const SlicedValues<Stored>& a, const Slice& slice,
                                          const Operand<Scalar>& x, std::int64_t first_vector,
                                          SimdLanes::Values<Scalar> (&sums)[Width]) {
  const auto vectors = static_cast<int>(lesser<std::int64_t>(Width, x.count - first_vector));
  if (x.data == nullptr) {
    for (auto& sum : sums) sum = {};
    return;
  }
  if (slice.form == Form::shared) {
    for (int w = 0; w < Width; ++w) {
      shared_row_sums(a.steps(slice), w < vectors ? slice.width : 0, a.values + slice.slot,
                      x.vector(first_vector + w) + slice.first, sums[w]);
    }
  } else if (slice.form == Form::narrow) {
    listed_row_sums<Width, std::uint16_t>(a, slice, x, first_vector, sums);
  } else {
    listed_row_sums<Width, Word>(a, slice, x, first_vector, sums);
  }
  for (int lane = 0; slice.has_long_rows && lane < slice.lanes; ++lane) {
    for (int s = a.segment_starts[slice.first + lane]; s < a.segment_starts[slice.first + lane + 1]; ++s) {
      for (int w = 0; w < vectors; ++w) sums[w][lane] += x.segment_sums[s * x.count + first_vector + w];
    }
  }
}

/// Starts fetching a slice before earlier kernels have ended. A CPU has no such moment.
template <class Stored>
KOKKOS_FORCEINLINE_FUNCTION void fetch_early(const SimdLanes&, const SlicedValues<Stored>&, const Slice&) {}

}  // namespace ksparse::detail

#ifdef KOKKOS_ENABLE_CUDA
#include <ksparse/storage/row_sums_cuda.hpp>
#endif
