#pragma once

// The two passes over a slice's rows: one surveys them, and one writes their columns and sources.
// slice_passes.cpp has the CPU's form, and slice_passes_cuda.hpp the GPU's.

#include <ksparse/storage/slice_form.hpp>

#ifdef KOKKOS_ENABLE_CUDA
#include <ksparse/storage/slice_passes_cuda.hpp>
#endif

namespace ksparse::detail {

#ifdef __CUDA_ARCH__
// Never called. They let a kernel for CPU lanes pass through the device compiler.
KOKKOS_INLINE_FUNCTION Survey survey_slice(const SimdLanes&, const SelectedRows&, Span, int) { return {}; }
KOKKOS_INLINE_FUNCTION void write_slice(const SimdLanes&, const SelectedRows&, const Slice&, Word*,
                                        std::uint8_t*) {}
#else
KOKKOS_FUNCTION Survey survey_slice(const SimdLanes&, const SelectedRows& source, Span span,
                                    int operand_rows);
KOKKOS_FUNCTION void write_slice(const SimdLanes&, const SelectedRows& source, const Slice& slice,
                                 Word* words, std::uint8_t* sources);
#endif

}  // namespace ksparse::detail
