#include "errors.hpp"

#include <array>

namespace ksparse::petsc {

PetscErrorCode raise_together(MPI_Comm comm, const std::string& fault) {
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
  SETERRQ(comm, PETSC_ERR_LIB, "On rank %d: %s", first, message.data());
}

}  // namespace ksparse::petsc
