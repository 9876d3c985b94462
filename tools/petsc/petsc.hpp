#pragma once

// PETSc, and every test of its version.

#include <petscmat.h>

#include <algorithm>
#include <string>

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

/// The prefix of the object's options, such as "mg_levels_1_".
inline std::string prefix_of(PetscObject object) {
  const char* prefix = nullptr;
  return PetscObjectGetOptionsPrefix(object, &prefix) == PETSC_SUCCESS && prefix != nullptr ? prefix : "";
}

/// PETSc's composite preconditioners give each of their parts a prefix of a known form.
inline bool has_prefix_with(PetscObject object, std::initializer_list<const char*> parts) {
  const std::string prefix = prefix_of(object);
  return std::any_of(parts.begin(), parts.end(),
                     [&](const char* part) { return prefix.find(part) != std::string::npos; });
}

/// The prefix without its last underscore, which keeps a multigrid's levels apart in a profile.
inline std::string name_in_profiles(PetscObject object) {
  const std::string prefix = prefix_of(object);
  return prefix.substr(0, prefix.find_last_not_of('_') + 1);
}

}  // namespace ksparse::petsc
