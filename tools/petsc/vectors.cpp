#include "vectors.hpp"

#include "errors.hpp"

namespace ksparse::petsc {

PetscErrorCode BorrowedVector::borrow(Vec vector, Access access) {
  PetscInt size = 0;
  PetscScalar* array = nullptr;
  const PetscScalar* constant = nullptr;
  PetscMemType memory = PETSC_MEMTYPE_HOST;
  PetscCall(VecGetLocalSize(vector, &size));
  if (access == Access::read) {
    PetscCall(shares_gpu ? VecGetArrayReadAndMemType(vector, &constant, &memory)
                         : VecGetArrayRead(vector, &constant));
    array = const_cast<PetscScalar*>(constant);
  } else if (access == Access::overwrite) {
    PetscCall(shares_gpu ? VecGetArrayWriteAndMemType(vector, &array, &memory)
                         : VecGetArrayWrite(vector, &array));
  } else {
    PetscCall(shares_gpu ? VecGetArrayAndMemType(vector, &array, &memory) : VecGetArray(vector, &array));
  }
  data = reinterpret_cast<Scalar*>(array);
  count = size;
  is_on_gpu = PetscMemTypeDevice(memory);
  vector_ = vector;
  access_ = access;
  return PETSC_SUCCESS;
}

BorrowedVector::~BorrowedVector() {
  if (vector_ == nullptr) return;
  auto* array = reinterpret_cast<PetscScalar*>(data);
  const PetscScalar* constant = array;
  if (access_ == Access::read) {
    PetscCallVoid((shares_gpu ? VecRestoreArrayReadAndMemType : VecRestoreArrayRead)(vector_, &constant));
  } else if (access_ == Access::overwrite) {
    PetscCallVoid((shares_gpu ? VecRestoreArrayWriteAndMemType : VecRestoreArrayWrite)(vector_, &array));
  } else {
    PetscCallVoid((shares_gpu ? VecRestoreArrayAndMemType : VecRestoreArray)(vector_, &array));
  }
}

PetscErrorCode VectorRunner::run(Vec input, Vec ghosts, Vec output, Access to_output,
                                 const std::function<void(const Arrays&)>& launch) {
  BorrowedVector in;
  BorrowedVector halo;
  BorrowedVector out;
  PetscCall(in.borrow(input, Access::read));
  if (ghosts != nullptr) PetscCall(halo.borrow(ghosts, Access::read));
  PetscCall(out.borrow(output, to_output));
  const bool any_on_gpu = in.is_on_gpu || halo.is_on_gpu || out.is_on_gpu;
  const bool all_on_gpu = in.is_on_gpu && (ghosts == nullptr || halo.is_on_gpu) && out.is_on_gpu;
  return guarded([&]() -> PetscErrorCode {
    if (any_on_gpu) order_after_petsc();
    Scalar* result = to_output == Access::overwrite ? output_.room(out) : output_.read(out);
    launch({input_.read(in), ghosts_.read(halo), result});
    Mirror<Scalar>::write(result, out);
    if (all_on_gpu) {
      order_before_petsc();
    } else {
      Space().fence();
    }
    return PETSC_SUCCESS;
  });
}

}  // namespace ksparse::petsc
