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
  detail::Array<Scalar, DefaultDevice> l1_diagonal(const Rows& own) const;

  /// Collective. Fetches the ghosts of x.
  PetscErrorCode exchange(Vec x);
  /// The fetched ghosts, a vector of the type that the matrix asks for.
  Vec ghosts() const { return ghosts_; }
  /// Launches b - (the off-diagonal block) ghosts. The result is valid until the next call.
  const Scalar* subtract_from(const Scalar* b, const Scalar* ghosts) const;
  PetscInt entries() const { return block_.entries; }

 private:
  detail::Scratch<DefaultDevice> offsets_;
  detail::Scratch<DefaultDevice> columns_;
  detail::Scratch<DefaultDevice> values_;
  detail::Scratch<DefaultDevice> work_;
  Rows block_;             // in the first three
  Scalar* rhs_ = nullptr;  // in the last
  std::vector<PetscInt> ghost_columns_;
  bool is_connected_ = false;
  Vec ghosts_ = nullptr;
  VecScatter scatter_ = nullptr;
};

}  // namespace ksparse::petsc
