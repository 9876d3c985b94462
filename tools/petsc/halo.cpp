#include "halo.hpp"

#include <ksparse/support/launch.hpp>
#include <ksparse/support/region.hpp>

#include <algorithm>

namespace ksparse::petsc {
namespace {

template <class T>
const T* keep(detail::Scratch<DefaultDevice>& room, const T* array, std::int64_t count) {
  T* copy = room.reserve<T>("KokkosSparse::petsc::halo_block", Space(), count);
  detail::copy_and_wait<DefaultDevice, DefaultDevice>(Space(), copy, array, count);
  return copy;
}

}  // namespace

Halo::~Halo() {
  PetscCallVoid(VecScatterDestroy(&scatter_));
  PetscCallVoid(VecDestroy(&ghosts_));
}

void Halo::load(const Rows& block, const PetscInt* ghost_columns) {
  block_ = block;
  block_.offsets = keep(offsets_, block.offsets, block.count > 0 ? block.count + 1 : 0);
  block_.columns = keep(columns_, block.columns, block.entries);
  block_.values = keep(values_, block.values, block.entries);
  rhs_ = work_.reserve<Scalar>("KokkosSparse::petsc::halo_rhs", Space(), block.count);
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
  VecType type = VECSEQ;
  PetscCall(VecScatterDestroy(&scatter_));
  PetscCall(VecDestroy(&ghosts_));
  if (shares_gpu) PetscCall(MatGetVecType(matrix, &type));
  PetscCall(VecCreate(PETSC_COMM_SELF, &ghosts_));
  PetscCall(VecSetSizes(ghosts_, count, count));
  PetscCall(VecSetType(ghosts_, type));
  PetscCall(MatCreateVecs(matrix, &model, nullptr));
  PetscCall(ISCreateGeneral(PETSC_COMM_SELF, count, ghost_columns_.data(), PETSC_COPY_VALUES, &wanted));
  PetscCall(VecScatterCreate(model, wanted, ghosts_, nullptr, &scatter_));
  PetscCall(ISDestroy(&wanted));
  is_connected_ = true;
  return VecDestroy(&model);
}

detail::Array<Scalar, DefaultDevice> Halo::l1_diagonal(const Rows& own) const {
  const Rows block = block_;
  const auto diagonal = detail::uninitialised<detail::Array<Scalar, DefaultDevice>>(
      "KokkosSparse::petsc::l1_diagonal", Space(), own.count);
  Kokkos::parallel_for(
      "KokkosSparse::petsc::l1_diagonal", detail::range(Space(), own.count), KOKKOS_LAMBDA(std::int64_t row) {
        PetscReal sum = 0;
        for (PetscInt k = block.offsets[row]; k < block.offsets[row + 1]; ++k)
          sum += detail::magnitude(block.values[k]);
        const Scalar entry = own.diagonal(row);
        const PetscReal size = detail::magnitude(entry);
        diagonal(row) = entry + sum * (size > 0 ? entry / size : Scalar(1));
      });
  return diagonal;
}

PetscErrorCode Halo::exchange(Vec x) {
  const detail::Region region("KokkosSparse::petsc::halo");
  PetscCall(VecScatterBegin(scatter_, x, ghosts_, INSERT_VALUES, SCATTER_FORWARD));
  return VecScatterEnd(scatter_, x, ghosts_, INSERT_VALUES, SCATTER_FORWARD);
}

const Scalar* Halo::subtract_from(const Scalar* b, const Scalar* ghosts) const {
  if (block_.entries == 0) return b;
  const Rows block = block_;
  Scalar* rhs = rhs_;
  Kokkos::parallel_for(
      "KokkosSparse::petsc::subtract_ghosts", detail::range(Space(), block.count),
      KOKKOS_LAMBDA(std::int64_t row) {
        Scalar rest = b[row];
        for (PetscInt k = block.offsets[row]; k < block.offsets[row + 1]; ++k)
          rest -= block.values[k] * ghosts[block.columns[k]];
        rhs[row] = rest;
      });
  return rhs;
}

}  // namespace ksparse::petsc
