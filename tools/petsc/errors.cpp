#include "errors.hpp"

#include <array>

namespace ksparse::petsc {

PetscErrorCode share_first(MPI_Comm comm, std::string& fault) {
  PetscMPIInt rank = 0;
  PetscMPIInt size = 0;
  PetscCallMPI(MPI_Comm_rank(comm, &rank));
  PetscCallMPI(MPI_Comm_size(comm, &size));
  PetscMPIInt first = fault.empty() ? size : rank;
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &first, 1, MPI_INT, MPI_MIN, comm));
  if (first == size) return PETSC_SUCCESS;

  std::array<char, 1024> message{};
  fault.copy(message.data(), message.size() - 1);
  PetscCallMPI(MPI_Bcast(message.data(), message.size(), MPI_CHAR, first, comm));
  fault = "On rank " + std::to_string(first) + ": " + message.data();
  return PETSC_SUCCESS;
}

PetscErrorCode raise_together(MPI_Comm comm, std::string fault) {
  PetscCall(share_first(comm, fault));
  PetscCheck(fault.empty(), comm, PETSC_ERR_LIB, "%s", fault.c_str());
  return PETSC_SUCCESS;
}

}  // namespace ksparse::petsc
