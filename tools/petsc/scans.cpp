#include "scans.hpp"

#include <ksparse/support/launch.hpp>

#include <cfloat>

namespace ksparse::petsc {
namespace {

KOKKOS_INLINE_FUNCTION bool is_zero(const Rows& a, PetscInt row) {
  if (a.count == 0) return true;
  for (PetscInt k = a.offsets[row]; k < a.offsets[row + 1]; ++k) {
    if (a.values[k] != Scalar(0)) return false;
  }
  return true;
}

}  // namespace

bool lacks_only_zero_rows(const Rows& own, const Rows& others) {
  PetscInt zero_rows = 0;
  Kokkos::parallel_reduce(
      "KokkosSparse::petsc::zero_rows", detail::range(Space(), own.count),
      KOKKOS_LAMBDA(std::int64_t row, PetscInt& sum) { sum += is_zero(own, row) && is_zero(others, row); },
      zero_rows);
  if (zero_rows == 0) return false;
  PetscInt bad_diagonals = 0;
  Kokkos::parallel_reduce(
      "KokkosSparse::petsc::bad_diagonals", detail::range(Space(), own.count),
      KOKKOS_LAMBDA(std::int64_t row, PetscInt& sum) {
        const double size = detail::magnitude(own.diagonal(row));
        sum += !(size > 0 && size <= DBL_MAX);
      },
      bad_diagonals);
  return bad_diagonals == zero_rows;
}

bool has_wild_values(const Rows& a) {
  PetscInt wild = 0;
  Kokkos::parallel_reduce(
      "KokkosSparse::petsc::wild_values", detail::range(Space(), a.entries),
      KOKKOS_LAMBDA(std::int64_t k, PetscInt& sum) { sum += !(detail::magnitude(a.values[k]) <= FLT_MAX); },
      wild);
  return wild > 0;
}

}  // namespace ksparse::petsc
