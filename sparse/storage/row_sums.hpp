#pragma once

// The inner loop of products and sweeps: sums[w][lane] = sum over k of a(lane, k) x_w(column(lane, k)), for
// the rows of a slice and up to `Width` vectors. row_sums.cpp has the CPU's form, and row_sums_cuda.hpp the
// GPU's.

#include <ksparse/storage/sliced_matrix.hpp>

namespace ksparse::detail {

/// The vectors that a sliced matrix multiplies. Their elements are contiguous.
template <class Scalar>
struct Operand {
  const Scalar* data;  // null for zero vectors
  std::int64_t stride;
  std::int64_t count;
  Scalar* segment_sums;  // of the long rows: [segment * count + vector]

  KOKKOS_FORCEINLINE_FUNCTION const Scalar* vector(std::int64_t index) const { return data + index * stride; }
};

/// Compiled with the library's instruction set for all scalar types, so that header code gets SIMD too.
template <class Stored, class Scalar>
void simd_row_sums(const SlicedValues<Stored>& a, const Slice& slice, const Operand<Scalar>& x,
                   std::int64_t first_vector, int vectors, SimdLanes::Values<Scalar>* sums);

/// One slice on its way through row sums. `Batch` is how many steps a GPU keeps in flight, and `Caches`
/// whether it lets values with shared offsets stay in its caches.
template <class Lanes, int Batch, bool Caches, class Stored>
class SliceReader {
 public:
  KOKKOS_FUNCTION SliceReader(const Lanes&, const SlicedValues<Stored>& a, const Slice& slice)
      : a_(a), slice_(slice) {}

  /// Starts fetching the slice before earlier kernels have ended. A CPU has no such moment.
  KOKKOS_FUNCTION void fetch_early() const {}

  template <int Width, class Scalar>
  KOKKOS_FUNCTION void sum([[maybe_unused]] const Operand<Scalar>& x,
                           [[maybe_unused]] std::int64_t first_vector,
                           [[maybe_unused]] SimdLanes::Values<Scalar> (&sums)[Width]) const {
#ifndef __CUDA_ARCH__
    simd_row_sums(a_, slice_, x, first_vector,
                  static_cast<int>(lesser<std::int64_t>(Width, x.count - first_vector)), sums);
#endif
  }

 private:
  const SlicedValues<Stored>& a_;
  const Slice& slice_;
};

}  // namespace ksparse::detail

#ifdef KOKKOS_ENABLE_CUDA
#include <ksparse/storage/row_sums_cuda.hpp>
#endif
