#pragma once

#include "rows.hpp"

#include <vector>

namespace ksparse::petsc {

/// The entries that couple a rank's rows to other ranks' unknowns, its ghosts, and PETSc's scatter for those.
/// It holds copies, since a reused preconditioner outlives changes to its matrix.
class Halo {
 public:
  Halo() = default;
  Halo(const Halo&) = delete;
  Halo& operator=(const Halo&) = delete;
  ~Halo();

  /// Copies the off-diagonal block, whose column j is the global column ghost_columns[j]. Not collective.
  void load(const Rows& block, const PetscInt* ghost_columns);
  /// Collective, after `load`. Keeps the scatter if no rank's ghosts have changed.
  PetscErrorCode connect(Mat matrix);

  /// The diagonal of `own`, each entry enlarged by the sum of |a_ij| over its row's ghosts.
  std::vector<PetscScalar> l1_diagonal(const Rows& own) const;

  /// Collective. Fetches the ghosts of x.
  PetscErrorCode exchange(Vec x);
  /// b - (the off-diagonal block) (the fetched ghosts), valid until the next call.
  PetscErrorCode subtract_from(const PetscScalar* b, const PetscScalar** result);

 private:
  struct Entry {
    PetscInt row;
    PetscInt ghost;
    PetscScalar value;
  };

  std::vector<Entry> entries_;
  std::vector<PetscInt> ghost_columns_;
  std::vector<PetscScalar> rhs_;
  bool is_connected_ = false;
  Vec ghosts_ = nullptr;
  VecScatter scatter_ = nullptr;
};

}  // namespace ksparse::petsc
