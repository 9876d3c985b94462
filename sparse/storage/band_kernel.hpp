#pragma once

// The product with bands. This is the CPU's form, and band_kernel_cuda.hpp the GPU's.

#include <ksparse/storage/bands.hpp>
#include <ksparse/storage/product.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <ksparse/storage/band_kernel_cuda.hpp>
#endif

namespace ksparse::detail {

/// A thread holds the sums of at most this many slices, counted once for each vector that it takes at a time.
inline constexpr int longest_band_run = 128;

/// The product for a run of slices. Compiled like simd_row_sums.
template <class Stored, class Scalar>
void band_product(const BandValues<Stored>& a, int first_slice, int slices, const Operand<Scalar>& x,
                  const ProductUpdate<Scalar>& update);

/// Adds a product to a sequence.
template <class Space, class Stored, class Device, class Scalar>
void launch_bands(Sequence<Space, false>& sequence, const BandMatrix<Stored, Device>& a,
                  const Operand<Scalar>& x, const ProductUpdate<Scalar>& update) {
  const int run =
      std::clamp(a.slices() / (4 * sequence.threads()), 1, longest_band_run);  // which changes no result
  const auto kernel = [&](const SimdLanes&, std::int64_t item) {
    const auto first = static_cast<int>(item * run);
    band_product(a.for_kernels(), first, lesser(run, a.slices() - first), x, update);
  };
  sequence.launch(divide_up(a.slices(), run), kernel, 1);
}

}  // namespace ksparse::detail
