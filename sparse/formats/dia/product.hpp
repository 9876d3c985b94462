#pragma once

// The product in DIA, on the host. product_cuda.hpp has it for CUDA.

#include <ksparse/formats/dia/product_cuda.hpp>

namespace ksparse::detail {

/// A thread holds the sums of at most this many slices, counted once for each vector that it takes at a time.
inline constexpr int longest_dia_run = 128;

/// The product for a run of slices. It is compiled with the library's instruction set.
template <class Stored, class Scalar>
void dia_product(const DiaView<Stored>& a, int first_slice, int slices, const Operand<Scalar>& x,
                 const Product<Scalar>& formula);

template <class Space, class Stored, class Scalar>
void launch_dia_product(HostSequence<Space>& sequence, const DiaView<Stored>& a, const Operand<Scalar>& x,
                        const Product<Scalar>& formula) {
  // The length of a run changes no result.
  const int run = std::clamp(a.slices() / (4 * sequence.threads()), 1, longest_dia_run);
  sequence.launch_threads(divide_up(a.slices(), run), [&](std::int64_t item) {
    const auto first = static_cast<int>(item * run);
    dia_product(a, first, lesser(run, a.slices() - first), x, formula);
  });
}

}  // namespace ksparse::detail
