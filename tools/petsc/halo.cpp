#include "halo.hpp"

#include <ksparse/support/region.hpp>

#include <algorithm>

namespace ksparse::petsc {

Halo::~Halo() {
  PetscCallVoid(VecScatterDestroy(&scatter_));
  PetscCallVoid(VecDestroy(&ghosts_));
}

void Halo::load(const Rows& block, const PetscInt* ghost_columns) {
  entries_.clear();
  for (PetscInt row = 0; row < block.count; ++row) {
    for (PetscInt k = block.offsets[row]; k < block.offsets[row + 1]; ++k) {
      entries_.push_back({row, block.columns[k], block.values[k]});
    }
  }
  rhs_.resize(block.count);
  if (std::equal(ghost_columns_.begin(), ghost_columns_.end(), ghost_columns, ghost_columns + block.cols))
    return;
  is_connected_ = false;
  ghost_columns_.assign(ghost_columns, ghost_columns + block.cols);
}

PetscErrorCode Halo::connect(Mat matrix) {
  int all_connected = is_connected_ ? 1 : 0;
  PetscCallMPI(MPI_Allreduce(MPI_IN_PLACE, &all_connected, 1, MPI_INT, MPI_MIN, comm_of(matrix)));
  if (all_connected == 1) return PETSC_SUCCESS;

  const auto count = static_cast<PetscInt>(ghost_columns_.size());
  Vec model = nullptr;
  IS wanted = nullptr;
  PetscCall(VecScatterDestroy(&scatter_));
  PetscCall(VecDestroy(&ghosts_));
  PetscCall(VecCreateSeq(PETSC_COMM_SELF, count, &ghosts_));
  PetscCall(MatCreateVecs(matrix, &model, nullptr));
  PetscCall(ISCreateGeneral(PETSC_COMM_SELF, count, ghost_columns_.data(), PETSC_COPY_VALUES, &wanted));
  PetscCall(VecScatterCreate(model, wanted, ghosts_, nullptr, &scatter_));
  PetscCall(ISDestroy(&wanted));
  is_connected_ = true;
  return VecDestroy(&model);
}

std::vector<PetscScalar> Halo::l1_diagonal(const Rows& own) const {
  std::vector<PetscScalar> diagonal(own.count);
  for (PetscInt row = 0; row < own.count; ++row) diagonal[row] = own.diagonal(row);
  for (const Entry& entry : entries_) {
    PetscScalar& d = diagonal[entry.row];
    const PetscReal size = PetscAbsScalar(d);
    d += PetscAbsScalar(entry.value) * (size > 0 ? d / size : PetscScalar(1));
  }
  return diagonal;
}

PetscErrorCode Halo::exchange(Vec x) {
  const detail::Region region("KokkosSparse::petsc::halo");
  PetscCall(VecScatterBegin(scatter_, x, ghosts_, INSERT_VALUES, SCATTER_FORWARD));
  return VecScatterEnd(scatter_, x, ghosts_, INSERT_VALUES, SCATTER_FORWARD);
}

PetscErrorCode Halo::subtract_from(const PetscScalar* b, const PetscScalar** result) {
  const PetscScalar* ghosts = nullptr;
  PetscCall(VecGetArrayRead(ghosts_, &ghosts));
  std::copy_n(b, rhs_.size(), rhs_.begin());
  for (const Entry& entry : entries_) rhs_[entry.row] -= entry.value * ghosts[entry.ghost];
  *result = rhs_.data();
  PetscCall(PetscLogFlops(2.0 * entries_.size()));
  return VecRestoreArrayRead(ghosts_, &ghosts);
}

}  // namespace ksparse::petsc
