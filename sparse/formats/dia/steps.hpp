#pragma once

// Sliced DIA, for a smoother whose rows stay in place. A slice is 32 consecutive rows, with 32 values of each
// diagonal. Every slice has the same diagonals, and which of their lanes lie in a triangle follows from its
// colour. So a kernel knows all its addresses without reading anything first.
//
// During a solve, a slice's own x is not yet known. Its sums then leave out the inner steps, and a triangular
// solve within the slice adds them.

#include <ksparse/backend/sequence.hpp>
#include <ksparse/formats/dia/padding.hpp>
#include <ksparse/formats/formula.hpp>
#include <ksparse/formats/selection.hpp>

namespace ksparse::detail {

/// For a slot that takes no entry from its CSR row.
inline constexpr std::uint8_t empty_slot = 255;

/// Lane l multiplies the slot `slot + l` of its slice with the column row + offset, if the mask has l.
struct alignas(16) DiaStep {
  std::int64_t slot;
  int offset;
  std::uint32_t mask;
};

struct StepRange {
  int begin;
  int end;
};

/// A slice's part of a triangle: all of it, and again split into what stays within the slice and what leaves
/// it.
struct SliceSteps {
  StepRange all;
  StepRange inner;  // by rising distance
  StepRange outer;
};

/// Where the slots lie. Each side of the main diagonal has `width` diagonals, by rising distance.
struct DiaShape {
  int rows = 0;
  int width = 0;
  std::uint32_t near = 0;  // has bit d for each distance d below 32
  std::int64_t slice_stride = 0;
  std::int64_t side_stride = 0;  // from the diagonals left of the main one to those right of it

  KOKKOS_FORCEINLINE_FUNCTION int slices() const { return static_cast<int>(divide_up(rows, lane_count)); }
  /// Whether the only coupling within a slice is to the row just before or after.
  KOKKOS_FORCEINLINE_FUNCTION bool is_chain() const { return near == 1U << 1; }
  std::int64_t slots() const { return std::int64_t{2} * width * lane_count * slices(); }
};

/// One triangle.
struct StepLists {
  std::vector<DiaStep> steps;
  std::vector<SliceSteps> slices;  // of one period of the blocks' colours; later slices repeat them
};

StepLists list_steps(const DiaShape& shape, const std::vector<int>& distances, int block_slices, Cycle cycle,
                     Part part);

/// One stage of a pass, as the kernels of both back ends take it.
template <class Stored, class Scalar>
struct DiaPass {
  DiaShape shape;
  const Stored* values;
  Operand<Scalar> x;
  int first_slice;
  int stride;  // from one block's first slice to the next one's
  bool forward;
  bool solves_within;

  KOKKOS_FORCEINLINE_FUNCTION SliceTask task(int slice, std::int64_t first_vector) const {
    return {slice, rows_of_slice(slice, shape.rows), first_vector, x.count};
  }
};

}  // namespace ksparse::detail
