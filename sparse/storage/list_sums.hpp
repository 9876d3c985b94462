#pragma once

// The CPU's inner loops over lists. They are compiled like simd_row_sums.

#include <ksparse/storage/lists.hpp>

namespace ksparse::detail {

/// A slice's rows in one triangle, which lie in the order of `travel`.
template <class Stored>
struct ListRows {
  const Stored* values;
  const int* columns;
  const std::uint8_t* lengths;
  int first;  // row
  int count;
  Travel travel;
};

/// sums = the rows times x.
template <class Stored, class Scalar>
void list_sums(const ListRows<Stored>& a, const Scalar* x, SimdLanes::Values<Scalar>& sums);

/// A row's new x is base - factor (sum + weight times the sum of a known vector).
template <class Scalar>
struct Renewal {
  SimdLanes::Values<Scalar> bases;
  SimdLanes::Values<Scalar> factors;
  RealOf<Scalar> weight;
};

/// The sums of 1 or 2 vectors. Each row renews its element of the last one before the next row is taken.
template <int Width, class Stored, class Scalar>
void sweep_lists(const ListRows<Stored>& a, const Renewal<Scalar>& renewal, Scalar* x, std::int64_t stride,
                 SimdLanes::Values<Scalar>* sums);

}  // namespace ksparse::detail
