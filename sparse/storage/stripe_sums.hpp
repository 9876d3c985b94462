#pragma once

// A CPU's inner loops on stripes. They are compiled like simd_row_sums.

#include <ksparse/storage/prefetch.hpp>
#include <ksparse/storage/stripe_pass.hpp>

namespace ksparse::detail {

/// One slice of a triangle.
template <class Stored>
struct StripeSlice {
  const Stored* values;
  const StripeStep* steps;
  SliceSteps ranges;
  int first;  // row
  int rows;   // of the matrix
  Travel travel;
};

/// `ahead` is the distance to the slots that should be fetched meanwhile, or 0.
template <class Stored, class Scalar>
void simd_stripe_sums(const StripeSlice<Stored>& a, StepRange range, std::int64_t ahead, const Scalar* x,
                      SimdLanes::Values<Scalar>& sums);

/// `x` comes as the solution without the inner step. A CPU's rows have only one, to the row before.
template <class Stored, class Scalar>
void simd_settle(const StripeSlice<Stored>& a, const SimdLanes::Values<Scalar>& x,
                 const SimdLanes::Values<Scalar>& factors, SimdLanes::Values<Scalar>& sums);

}  // namespace ksparse::detail
