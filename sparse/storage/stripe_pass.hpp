#pragma once

// One colour of a pass over a triangle in stripes, as the kernels of both devices take it.
//
// While a sweep is under way, a slice's own x is not yet known. The row sums then leave out the inner steps,
// and `settle` adds them: it solves x = base - factor (sum + inner steps times x), row after row.

#include <ksparse/storage/distances.hpp>
#include <ksparse/storage/slice_kernel.hpp>
#include <ksparse/storage/stripes.hpp>

namespace ksparse::detail {

template <class Stored, class Scalar>
struct StripePass {
  StripeShape shape;
  const Stored* values;
  Operand<Scalar> x;
  int first_slice;
  int period;     // from one run's first slice to the next one's
  Travel travel;  // which has the triangle behind it
  bool settles;

  KOKKOS_FORCEINLINE_FUNCTION Visit visit(int slice, std::int64_t first_vector) const {
    Visit made{{}, slice, first_vector};
    made.slice.first = slice * lane_count;
    made.slice.lanes = static_cast<std::uint8_t>(shape.lanes(slice));
    return made;
  }
};

}  // namespace ksparse::detail
