#pragma once

// PETSc, and every test of its version.

#include <petscmat.h>

#if PETSC_VERSION_LT(3, 19, 0)
#define PETSC_SUCCESS 0
#endif

namespace ksparse::petsc {

#if PETSC_VERSION_LT(3, 23, 0)
using OptionItems = PetscOptionItems*;
#else
using OptionItems = PetscOptionItems;
#endif

/// Hands `object` to `owner` under `name`. It is deleted with its owner.
template <class T>
PetscErrorCode attach(PetscObject owner, const char* name, T* object) {
  PetscContainer container = nullptr;
  PetscCall(PetscContainerCreate(PETSC_COMM_SELF, &container));
  PetscCall(PetscContainerSetPointer(container, object));
#if PETSC_VERSION_LT(3, 23, 0)
  PetscCall(PetscContainerSetUserDestroy(container, [](void* held) -> PetscErrorCode {
    delete static_cast<T*>(held);
    return PETSC_SUCCESS;
  }));
#else
  PetscCall(PetscContainerSetCtxDestroy(container, [](auto* held) -> PetscErrorCode {
    delete *reinterpret_cast<T**>(held);
    return PETSC_SUCCESS;
  }));
#endif
  PetscCall(PetscObjectCompose(owner, name, reinterpret_cast<PetscObject>(container)));
  return PetscContainerDestroy(&container);
}

template <class Handle>
PetscObject object_of(Handle handle) {
  return reinterpret_cast<PetscObject>(handle);
}

template <class Handle>
MPI_Comm comm_of(Handle handle) {
  return PetscObjectComm(object_of(handle));
}

}  // namespace ksparse::petsc
