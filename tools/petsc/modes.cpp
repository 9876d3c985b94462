#include "modes.hpp"

#include <ksparse/support/launch.hpp>

namespace ksparse::petsc {

PetscErrorCode BorrowedModes::borrow(MatNullSpace space) {
  PetscInt count = 0;
  const Vec* vectors = nullptr;
  PetscCall(MatNullSpaceGetVecs(space, &has_constant_, &count, &vectors));
  for (PetscInt k = 0; k < count; ++k) PetscCall(vectors_.emplace_back().borrow(vectors[k], Access::read));
  return PETSC_SUCCESS;
}

detail::Array<Scalar, DefaultDevice> BorrowedModes::copy(PetscInt rows) const {
  const std::int64_t constant_rows = has_constant_ ? rows : 0;
  const auto modes = detail::uninitialised<detail::Array<Scalar, DefaultDevice>>(
      "KokkosSparse::petsc::modes", Space(), constant_rows + rows * vectors_.size());
  if (constant_rows > 0) {
    Kokkos::parallel_for(
        "KokkosSparse::petsc::constant_mode", detail::range(Space(), constant_rows),
        KOKKOS_LAMBDA(std::int64_t row) { modes(row) = 1; });
  }
  Scalar* next = modes.data() + constant_rows;
  Mirror<Scalar> mirror;
  for (const BorrowedVector& vector : vectors_) {
    if (vector.is_on_gpu) order_after_petsc();
    detail::copy_and_wait<DefaultDevice, DefaultDevice>(Space(), next, mirror.read(vector), rows);
    next += rows;
  }
  return modes;
}

}  // namespace ksparse::petsc
