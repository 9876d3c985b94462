#pragma once

// The two passes over a slice's rows: one surveys them, and one writes their columns and sources.
// slice_passes.cpp has the CPU's form, and slice_passes_cuda.hpp the GPU's.

#include <ksparse/storage/slice_form.hpp>

#include <array>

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

/// A slice, and where its own words and sources start.
struct SliceTarget {
  Slice slice;
  Word* words;
  std::uint8_t* sources;
};

/// A CPU's passes over both triangles, given the selection of the lower one. They read each row once.
std::array<Survey, 2> survey_triangles(const SelectedRows& lower, Span span, int operand_rows);
void write_triangles(const SelectedRows& lower, const std::array<SliceTarget, 2>& targets);

}  // namespace ksparse::detail
