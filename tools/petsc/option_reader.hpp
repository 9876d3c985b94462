#pragma once

#include "petsc.hpp"

#include <array>
#include <limits>

namespace ksparse::petsc {

// In the order of the enumeration.
inline constexpr std::array precisions{"matrix", "single"};

template <class Names, class Enum>
const char* name_of(const Names& names, Enum value) {
  return names.at(static_cast<std::size_t>(value));
}

/// Lists each option for -help, and takes its value if it is given.
struct OptionReader {
  MPI_Comm comm;
  OptionItems PetscOptionsObject;  // NOLINT(readability-identifier-naming): PETSc's macros use this name

  template <class Names, class Enum>
  PetscErrorCode choice(const char* option, const char* help, const Names& names, Enum& value) const {
    auto index = static_cast<PetscInt>(value);
    PetscCall(PetscOptionsEList(option, help, nullptr, names.data(), names.size(), name_of(names, value),
                                &index, nullptr));
    value = static_cast<Enum>(index);
    return PETSC_SUCCESS;
  }

  template <class Integer>
  PetscErrorCode count(const char* option, const char* help, int least, Integer& value) const {
    PetscInt given = value;
    PetscCall(PetscOptionsInt(option, help, nullptr, given, &given, nullptr));
    PetscCheck(given >= least && given <= std::numeric_limits<int>::max(), comm, PETSC_ERR_ARG_OUTOFRANGE,
               "%s: expected an int of %d or more, given %" PetscInt_FMT, option, least, given);
    value = given;
    return PETSC_SUCCESS;
  }

  PetscErrorCode number(const char* option, const char* help, double& value) const {
    PetscReal given = value;
    PetscCall(PetscOptionsReal(option, help, nullptr, given, &given, nullptr));
    value = given;
    return PETSC_SUCCESS;
  }
};

}  // namespace ksparse::petsc
